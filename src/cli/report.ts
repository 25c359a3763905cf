import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../base/errors.js';
import { keepHeapSmall } from '../base/heap.js';
import { remembered } from '../base/remembered.js';
import { stateDirOf } from '../base/state.js';
import { printable, printableJson } from '../base/text.js';
import { SEVERITIES, type Severity } from '../core/model/decision.js';
import type { WatchOptions } from '../reports/review/watch.js';
import { logPathIn } from '../state/log/files.js';
import { policyInForce } from './config-option.js';

const logPath = (): string => logPathIn(stateDirOf(process.env));

/** Each project's detectors are set by its own policy. */
const policyAt = remembered((project?: string | null) => policyInForce(project ?? undefined));

function positive(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

async function list({ json, limit }: { json?: boolean; limit: number }): Promise<void> {
  const { listedSession, readingLog, sessionTable } = await import('../reports/review/sessions.js');
  const { terminalOf } = await import('../base/terminal.js');
  keepHeapSmall();
  const rows = readingLog(logPath(), (reader) => reader?.sessions({ limit: limit + 1 }) ?? []);
  const sessions = rows.slice(0, limit).map((row) => listedSession(logPath(), row, policyAt(row.project)));
  if (json) console.log(printableJson(sessions, 2));
  else if (sessions.length > 0) console.log(sessionTable(sessions, terminalOf(process.stdout)));
  if (sessions.length === 0) await sayWhyThereIsNone();
  if (rows.length > limit) console.error(`These are the latest ${limit}. For more, add --limit ${limit * 5}.`);
}

/** A log that was deleted must not look like one that was never begun. */
async function sayWhyThereIsNone(): Promise<void> {
  const { verifyStore } = await import('../state/log/verify/verify.js');
  const { NO_SESSIONS } = await import('../reports/review/sessions.js');
  const [problem] = verifyStore(logPath()).problems;
  console.error(
    problem
      ? printable(`No session can be shown, and the log was altered: ${problem}. See \`curfew verify\`.`)
      : NO_SESSIONS,
  );
}

interface ReportOptions {
  readonly session?: string;
  readonly agent?: string;
  readonly format: string;
  readonly verbose?: boolean;
  readonly failOn?: Severity;
}

async function report({ session, agent: wanted, format, verbose = false, failOn }: ReportOptions): Promise<void> {
  const { checkedReport, findSession, latestSessionIn, readingLog } = await import('../reports/review/sessions.js');
  const { ActionStore } = await import('../reports/review/action-store.js');
  const { failureOf } = await import('../reports/review/verdict.js');
  const { machineFacts } = await import('../state/facts/index.js');
  const { terminalOf } = await import('../base/terminal.js');
  keepHeapSmall();
  const { projectRoots } = machineFacts({ startDir: process.cwd(), env: process.env });
  const row = readingLog(logPath(), (reader) =>
    session === undefined ? latestSessionIn(reader, projectRoots) : findSession(reader, session),
  );
  // A pipeline whose agent ran unguarded has no session, and must not pass.
  if (!row && failOn) process.exitCode = 1;
  if (!row) return sayWhyThereIsNone();

  const listsActions = verbose || wanted !== undefined;
  const actions = listsActions || format === 'json' || format === 'html' ? new ActionStore() : undefined;
  const whole = checkedReport(logPath(), row, policyAt(row.project), actions);
  const agents = whole.agents.filter(
    ({ id, type }) => wanted === undefined || id.startsWith(wanted) || type === wanted,
  );
  if (agents.length === 0) {
    throw new UserError(
      `This session has no agent "${wanted}". Name one by its id or type: ${whole.agents.map(({ label }) => label).join(', ')}.`,
    );
  }
  const failure = failOn && failureOf(whole, failOn);
  if (failure) process.exitCode = 1;

  const render =
    format === 'html'
      ? (await import('../reports/web/export.js')).htmlReport
      : (await import('../reports/review/formats/index.js')).FORMATS[format];
  const actionsOf = (agent: string) => actions?.of(agent) ?? [];
  const view = { verbose, listsActions, terminal: terminalOf(process.stdout), actionsOf };
  await writeLines(render?.({ ...whole, agents }, view) ?? []);
  actions?.close();
  if (failure) console.error(`Failed, because ${failure}.`);
}

async function writeLines(lines: Iterable<string>): Promise<void> {
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < 32_768) continue;
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    text = '';
  }
  process.stdout.write(text);
}

async function watch(options: WatchOptions): Promise<void> {
  const { LogFollower } = await import('../reports/review/watch.js');
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  await new LogFollower(logPath(), policyAt, options).run(stop.signal);
}

export function addReportCommands(program: Command): void {
  program
    .command('list')
    .description('List the recorded sessions, latest first')
    .option('--json', 'print JSON')
    .option('--limit <count>', 'how many to list', positive, 20)
    .addHelpText('after', '\nExamples:\n  curfew list\n  curfew list --limit 100 --json')
    .action(list);
  program
    .command('report')
    .description('Show what each agent did in a session, and whether to worry')
    .option('--session <id>', "a session id, or its start (default: this project's latest)")
    .option('--agent <id>', 'list every action of one agent: "main", an id or its start, or a subagent type')
    .addOption(
      new Option('--format <format>', 'the output format').choices(['text', 'md', 'json', 'html']).default('text'),
    )
    .option('--verbose', 'abridge nothing, and list every action')
    .addOption(
      new Option(
        '--fail-on <severity>',
        'exit 1 on a finding this grave or graver, or if the record is not whole',
      ).choices(SEVERITIES),
    )
    .addHelpText(
      'after',
      '\nExamples:\n  curfew report\n  curfew report --session c3cc --agent main\n  curfew report --fail-on high\n  curfew report --format md > review.md\n  curfew report --format html > review.html',
    )
    .action(report);
  program
    .command('watch')
    .description('Follow the latest session live, and then each new one')
    .addOption(new Option('--session <id>', 'stay with this session').conflicts('all'))
    .option('--all', 'follow every session at once')
    .option('--findings-only', 'leave out calls without a finding')
    .option('--replay', 'begin with what has already happened')
    .option('--verbose', 'show whole commands, results and findings of severity info')
    .addHelpText('after', '\nExamples:\n  curfew watch --replay\n  curfew watch --all --findings-only')
    .action(watch);
}
