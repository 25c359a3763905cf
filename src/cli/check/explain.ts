// A decision as the chain from command to effect to rule.

import { type Style, type Terminal, terminalOf } from '../../base/terminal.js';
import { printable } from '../../base/text.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Verdict } from '../../core/model/decision.js';
import type { EffectSummary, RecordedFinding } from '../../core/model/event.js';
import { describeCall } from '../../state/log/write/describe.js';

const COLOURS: Record<Verdict, Style> = { pass: 'green', ask: 'yellow', deny: 'red' };
const MAX_LISTED = 20;

export function explain(call: Call, decision: Decision, stream: NodeJS.WriteStream): string {
  const { verdict, findings, effects } = describeCall(call, decision);
  const terminal = terminalOf(stream);
  const acts = effects.filter(({ kind }) => kind !== 'run').map(effectLine);
  const body =
    findings.length > 0 ? findings.map((finding) => chain(finding, terminal)) : acts.map((act) => `  ${act}`);
  const more = body.length > MAX_LISTED ? [`  and ${body.length - MAX_LISTED} more; --json lists them all`] : [];
  return [terminal.paint(COLOURS[verdict], verdict), ...body.slice(0, MAX_LISTED), ...more].join('\n');
}

const effectLine = ({ kind, target, how, remote }: EffectSummary): string =>
  printable([kind, target, how && `(${how})`, remote && `on ${remote}`].filter(Boolean).join(' '));

function chain(
  { rule, detector, severity, verdict, evidence, instead, effect, via = [] }: RecordedFinding,
  { paint }: Terminal,
): string {
  const rows = [
    ...via.map((command, depth) => [depth === 0 ? 'command' : 'runs', printable(command)]),
    ...(effect ? [['effect', effectLine(effect)]] : []),
    ['rule', `${rule} (${detector}, ${severity}): ${paint(COLOURS[verdict], verdict)}`],
    ['because', `it ${printable(evidence)}`],
    ...(verdict === 'pass' ? [] : [['instead', printable(instead)]]),
  ];
  return rows.map(([label = '', text]) => `\n  ${paint('dim', label.padEnd(8))} ${text}`).join('');
}
