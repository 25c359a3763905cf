// What the agent and the user are told about a call.

import type { Finding } from '../../core/model/decision.js';
import { objections, sentence } from '../../core/rules/objections.js';

const MAX_LISTED = 5;

/** Undefined if there are none. */
export const lines = (...parts: readonly (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join('\n') || undefined;

function reasons(findings: readonly Finding[]): string {
  const all = objections(findings);
  const more = all.length > MAX_LISTED ? [`And ${all.length - MAX_LISTED} more.`] : [];
  return [...all.slice(0, MAX_LISTED).map(sentence), ...more].join(' ');
}

function advice(findings: readonly Finding[]): string {
  const relevant = findings.filter(({ verdict, detector }) => verdict !== 'pass' || detector === 'permission_bypass');
  return [...new Set(relevant.map(({ instead }) => instead))].slice(0, MAX_LISTED).join(' ');
}

export const refusal = (findings: readonly Finding[]): string =>
  `Curfew refused this call. ${reasons(findings)}\n${advice(findings)}`;

export const question = (findings: readonly Finding[]): string => `Curfew asks about this call. ${reasons(findings)}`;

export const awaitingApproval = (findings: readonly Finding[], id: string): string =>
  `${refusal(findings)}\nIf this call is needed, carry on with other work and tell the user: running \`curfew approve ${id}\` ` +
  'in their own terminal lets it through once, when you repeat it unchanged. You cannot approve it yourself.';

export const approvalHint = (findings: readonly Finding[], id: string): string =>
  `Curfew held back a call. ${reasons(findings)} To allow it once, run in your own terminal: curfew approve ${id}`;
