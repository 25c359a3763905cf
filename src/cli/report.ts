import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../base/errors.js';
import { remembered } from '../base/remembered.js';
import { stateDirOf } from '../base/state.js';
import { printableJson } from '../base/text.js';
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
  const { NO_SESSIONS, readingLog, sessionTable, summarise } = await import('../reports/review/sessions.js');
  const { terminalOf } = await import('../base/terminal.js');
  readingLog(logPath(), (reader) => {
    const rows = reader?.sessions({ limit: limit + 1 }) ?? [];
    const sessions = reader ? rows.slice(0, limit).map((row) => summarise(reader, row, policyAt(row.project))) : [];
    if (json) console.log(printableJson(sessions, 2));
    else if (sessions.length > 0) console.log(sessionTable(sessions, terminalOf(process.stdout)));
    if (sessions.length === 0) console.error(NO_SESSIONS);
    if (rows.length > limit) console.error(`These are the latest ${limit}. For more, add --limit ${limit * 5}.`);
  });
}

async function report(options: { session?: string; agent?: string; format: string; verbose?: boolean }): Promise<void> {
  const { findSession, NO_SESSIONS, readingLog } = await import('../reports/review/sessions.js');
  const { buildReport } = await import('../reports/review/report.js');
  const { FORMATS } = await import('../reports/review/formats/index.js');
  const { terminalOf } = await import('../base/terminal.js');
  const whole = readingLog(logPath(), (reader) => {
    const row = findSession(reader, options.session);
    return reader && row && buildReport(reader.events(row.id), policyAt(row.project));
  });
  if (!whole) return console.error(NO_SESSIONS);

  const { agent: wanted, verbose = false } = options;
  const agents = whole.agents.filter(
    ({ id, type }) => wanted === undefined || id.startsWith(wanted) || type === wanted,
  );
  if (agents.length === 0) {
    throw new UserError(
      `This session has no agent "${wanted}". Name one by its id or type: ${whole.agents.map(({ label }) => label).join(', ')}.`,
    );
  }
  const view = { verbose, listsActions: verbose || wanted !== undefined, terminal: terminalOf(process.stdout) };
  const format =
    options.format === 'html' ? (await import('../reports/web/export.js')).htmlReport : FORMATS[options.format];
  console.log(format?.({ ...whole, agents }, view));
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
    .option('--session <id>', 'a session id, or its start (default: the latest)')
    .option('--agent <id>', 'list every action of one agent: "main", an id or its start, or a subagent type')
    .addOption(
      new Option('--format <format>', 'the output format').choices(['text', 'md', 'json', 'html']).default('text'),
    )
    .option('--verbose', 'abridge nothing, and list every action')
    .addHelpText(
      'after',
      '\nExamples:\n  curfew report\n  curfew report --session c3cc --agent main\n  curfew report --format md > review.md\n  curfew report --format html > review.html',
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
