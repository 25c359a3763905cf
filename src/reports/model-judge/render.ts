import { counted, printable } from '../../base/text.js';
import { redact } from '../../core/secrets/redact.js';
import type { Case } from './cases.js';
import { type Judged, type Plan, questionOf } from './judge.js';
import { estimateTokens } from './question.js';

const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0);

/** What the plan leaves out, if anything. */
export const leftOut = ({ alreadyJudged, deferred }: Plan): string[] => [
  ...(alreadyJudged > 0
    ? [`Already judged: ${counted(alreadyJudged, 'finding')}. \`curfew report\` shows the opinions.`]
    : []),
  ...(deferred > 0 ? [`Left for another run: ${counted(deferred, 'finding')} (see --max).`] : []),
];

export function renderEstimate({ cases }: Plan, model: string): string {
  const tokens = cases.map(questionOf).map(estimateTokens);
  const about = (side: 'input' | 'output'): string => sum(tokens.map((one) => one[side])).toLocaleString('en');
  const findings = counted(sum(cases.map(({ searches }) => searches.length)), 'finding');
  return [
    `Judging ${findings} would take ${counted(cases.length, 'request')} to ${printable(model)}: about ${about('input')} tokens in and ${about('output')} out.`,
    "Each request holds one agent's brief and search terms, as redacted in the log.",
    'Nothing was sent. Add --run to send them.',
  ].join('\n');
}

export function renderJudged({ session, label, searches }: Case, { answers }: Judged): string {
  const lines = searches.map(({ terms }, at) => {
    const answer = answers[at];
    const opinion = (answer?.opinion.replace('_', ' ') ?? 'no answer').padEnd(9);
    return `  ${opinion}  "${terms.slice(0, 120)}"${answer ? `: ${redact(answer.reason)}` : ''}`;
  });
  return [`${label}, session ${session.slice(0, 8)}`, ...lines].map(printable).join('\n');
}
