import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { messageOf, UserError } from '../base/errors.js';
import { keepHeapSmall } from '../base/heap.js';
import { stateDirOf } from '../base/state.js';
import { counted, printable } from '../base/text.js';
import { logPathIn } from '../state/log/files.js';

const logPath = (): string => logPathIn(stateDirOf(process.env));

async function sayNothingIsRecorded(): Promise<void> {
  console.error((await import('../reports/review/sessions.js')).NO_SESSIONS);
}

const sinkCommands = () => import('./sink/commands.js');

/** A log may be too damaged to compare, and then its damage is the news. */
const unlessDamaged = (problems: readonly string[]) => (error: unknown) => {
  if (problems.length === 0) throw error;
  return { problems: [], notes: [`The sinks were not compared: ${messageOf(error)}`] };
};

async function verify(file: string | undefined, { against }: { against?: string }): Promise<void> {
  if (file !== undefined && against !== undefined) throw new UserError('Give either a file or --against, not both.');
  keepHeapSmall();
  const { verifyExport, verifyStore } = await import('../state/log/verify/verify.js');
  const { events, last, ...own } = file === undefined ? verifyStore(logPath()) : await verifyExport(file, logPath());
  const sinks =
    file === undefined
      ? await (await sinkCommands()).checkSinks(against).catch(unlessDamaged(own.problems))
      : undefined;
  const problems = own.problems.concat(sinks?.problems ?? []);
  const notes = own.notes.concat(sinks?.notes ?? []);
  if (problems.length === 0 && !last) return sayNothingIsRecorded();
  const verdict =
    problems.length === 0
      ? [`Intact: ${counted(events, 'event')}. The last is number ${last?.seq}, with hash ${last?.hash}.`]
      : [`Altered or cut: ${file ?? logPath()} does not verify.`, ...problems.map((problem) => `- ${problem}`)];
  for (const line of [...verdict, ...notes]) console.log(printable(line));
  if (problems.length > 0) process.exitCode = 2;
}

async function exportEvents({ session }: { session?: string }): Promise<void> {
  keepHeapSmall();
  const { exportLog } = await import('../state/log/verify/export.js');
  const { findSession, readingLog } = await import('../reports/review/sessions.js');
  const id = session === undefined ? undefined : readingLog(logPath(), (reader) => findSession(reader, session)?.id);
  const texts = exportLog(logPath(), id);
  let next = texts.next();
  for (; !next.done; next = texts.next()) if (!process.stdout.write(next.value)) await once(process.stdout, 'drain');
  const { events, problems } = next.value;
  if (problems.length > 0) console.error('The log does not verify, and the export says so. See `curfew verify`.');
  else if (events === 0) await sayNothingIsRecorded();
}

function days(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError('Give a number of days, such as 90.');
  return Number(text);
}

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

async function compact(options: { pruneOlderThan?: number; dryRun?: boolean; acceptDamage?: boolean }): Promise<void> {
  if (!existsSync(logPath())) return sayNothingIsRecorded();
  const { compactLog } = await import('../state/log/verify/compact.js');
  const { pruneOlderThan: olderThanDays, dryRun, acceptDamage } = options;
  const { pruned, undelivered, bytesBefore, bytesAfter } = await compactLog(logPath(), {
    olderThanDays,
    deliveredThrough: olderThanDays === undefined ? undefined : await (await sinkCommands()).pruningLimit(),
    dryRun,
    acceptDamage,
  });
  if (olderThanDays !== undefined) console.log(`${dryRun ? 'Would prune' : 'Pruned'} ${counted(pruned, 'event')}.`);
  if (undelivered > 0)
    console.log(
      `Keeping ${counted(undelivered, 'older event')} that a sink has not received. Run \`curfew sink push\` first.`,
    );
  console.log(
    dryRun
      ? `The log takes ${megabytes(bytesBefore)}.`
      : `The log took ${megabytes(bytesBefore)}, and now takes ${megabytes(bytesAfter)}.`,
  );
}

export function addLogCommands(program: Command): void {
  program
    .command('verify')
    .description('Check that the log, or an export of it, was not altered or cut')
    .argument('[file]', 'a file that `curfew export` wrote')
    .option('--against <sink>', "also compare each event with a sink: its name, or a file sink's folder")
    .addHelpText(
      'after',
      '\nExits with 0 if intact, and 2 if not.\n\nExamples:\n  curfew verify\n  curfew verify audit.jsonl\n  curfew verify --against team',
    )
    .action(verify);
  program
    .command('export')
    .description('Print the log as JSON Lines that anyone can verify')
    .option('--session <id>', 'only this session: its id, or the start of it')
    .addHelpText('after', '\nExamples:\n  curfew export > audit.jsonl\n  curfew export --session c3cc > session.jsonl')
    .action(exportEvents);
  program
    .command('compact')
    .description('Give back disk space, and prune old events if asked')
    .option('--prune-older-than <days>', 'drop older events; the pruning is itself recorded', days)
    .option('--dry-run', 'say what would be pruned, and change nothing')
    .option('--accept-damage', 'prune although the log does not verify; the damage is recorded')
    .addHelpText('after', '\nExamples:\n  curfew compact\n  curfew compact --prune-older-than 90 --dry-run')
    .action(compact);
}
