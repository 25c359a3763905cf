// `curfew check`: the hook's decision, for a call that nobody is about to run.

import { once } from 'node:events';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf, UserError } from '../../base/errors.js';
import { fieldsOf, optionalText, text } from '../../base/fields.js';
import { remembered } from '../../base/remembered.js';
import { type Style, type Terminal, terminalOf } from '../../base/terminal.js';
import { printable, printableJson } from '../../base/text.js';
import type { Call } from '../../core/model/call.js';
import type { Decision, Verdict } from '../../core/model/decision.js';
import type { EffectSummary, RecordedFinding } from '../../core/model/event.js';
import { defaultPolicy } from '../../core/model/policy.js';
import { raise } from '../../core/rules/raise.js';
import { fault } from '../../core/rules/raised.js';
import { anyCall } from '../../guard/agents/any-call.js';
import { judgeContext } from '../../guard/judge/context.js';
import { judge } from '../../guard/judge/index.js';
import { describeCall } from '../../state/log/write/describe.js';
import { requirePolicy } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

const policyAt = remembered((cwd: string) => requirePolicy(commandLine(cwd)));

const check = (call: Call): Decision =>
  judge(
    call,
    judgeContext({ env: process.env, startDir: call.cwd }, () => policyAt(call.cwd)),
  );

export function checkCommand(command: string, cwd: string): { call: Call; decision: Decision } {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${cwd} is not a folder. Check --cwd.`);
  const call = anyCall('Bash', { command }, cwd);
  return { call, decision: check(call) };
}

/** Answers every row, in order. One that cannot be judged is denied, as the hook would deny it. */
export async function checkRows(
  input: NodeJS.ReadableStream,
  output: NodeJS.WritableStream,
  cwd: string,
): Promise<void> {
  policyAt(cwd);
  let number = 0;
  for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (line.trim() === '') continue;
    const { verdict, findings } = checkRow(line.trim(), number, cwd);
    const answer = { verdict, findings: findings.map(({ effect, ...finding }) => ({ ...finding, via: effect?.via })) };
    if (!output.write(`${printableJson(answer)}\n`)) await once(output, 'drain');
  }
}

function checkRow(line: string, number: number, defaultCwd: string): Pick<Decision, 'verdict' | 'findings'> {
  try {
    const row = fieldsOf(JSON.parse(line), 'the row');
    const cwd = resolve(defaultCwd, optionalText(row, 'cwd') ?? '.');
    const tool = optionalText(row, 'tool');
    return check(tool ? anyCall(tool, row.input, cwd) : anyCall('Bash', { command: text(row, 'command') }, cwd));
  } catch (error) {
    const evidence = `cannot be judged (line ${number}): ${messageOf(error)}`;
    return { verdict: 'deny', findings: [raise(fault, evidence, defaultPolicy)] };
  }
}

// A decision as the chain from command to effect to rule.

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
