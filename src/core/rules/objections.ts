import { printable } from '../../base/text.js';
import type { Finding } from '../model/decision.js';
import { redact } from '../secrets/redact.js';

/** The findings that hold a call back. */
export const objections = (findings: readonly Finding[]): Finding[] =>
  findings.filter(({ verdict }) => verdict !== 'pass');

const sentence = ({ evidence, rule }: Finding): string => `It ${printable(redact(evidence, 1000))} [${rule}].`;

/** Why the call is held back, with nothing said twice. */
export const sentences = (findings: readonly Finding[]): string[] => [...new Set(objections(findings).map(sentence))];
