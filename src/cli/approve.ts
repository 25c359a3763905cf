import { type Command, Option } from 'commander';
import { dayAndTime } from '../base/dates.js';
import { UserError } from '../base/errors.js';
import { stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import type { ApprovalRequest } from '../state/approvals/index.js';
import { proposeGrants } from './grants.js';

interface Options {
  readonly session?: boolean;
  readonly always?: boolean;
  readonly dismiss?: boolean;
  readonly yes?: boolean;
}

const EXAMPLES = ['', ' 3fa94c1e', ' 3fa94c1e --always'].map((rest) => `\n  curfew approve${rest}`).join('');

const MASKED = 'Nothing waits for you: the agent got this with the secrets masked. Allow it only to show them.';

export function addApprove(program: Command): void {
  program
    .command('approve')
    .description('Allow a call that was stopped; without an id, list those that wait')
    .argument('[id]', 'the id in the message, or its first characters')
    .addOption(new Option('--session', 'allow it for the rest of its session').conflicts(['always', 'dismiss']))
    .addOption(new Option('--always', 'write a grant for its project into your policy').conflicts('dismiss'))
    .option('--dismiss', 'drop the request instead; without an id, all of them')
    .option('-y, --yes', 'do not ask for confirmation; needed without a terminal')
    .addHelpText('after', `\nExamples:${EXAMPLES}`)
    .action(run);
}

async function run(id: string | undefined, options: Options): Promise<void> {
  const { dismissRequest, requestsWithId, waitingRequests } = await import('../state/approvals/index.js');
  const stateDir = stateDirOf(process.env);
  if (!id && (options.session || options.always)) throw new UserError('Give an id. `curfew approve` lists them.');
  const requests = id ? requestsWithId(stateDir, id) : waitingRequests(stateDir);
  const [request] = requests;
  if (!request && id) throw new UserError(`No waiting call has the id "${id}". Run \`curfew approve\` to list them.`);
  if (!request) return console.error('No call is waiting for approval.');
  if (id && requests.length > 1) throw new UserError(`Several ids start with "${id}". Give more of it.`);
  if (!id && !options.dismiss) {
    console.log(requests.map(describe).join('\n\n'));
    return console.error('\nTo allow one: curfew approve ID [--session | --always]. To drop one: --dismiss.');
  }

  const { startedByAgent } = await import('./approver.js');
  if (requests.some(({ asker }) => startedByAgent(asker, stateDir, process.env)))
    throw new UserError(
      'An agent cannot approve a call. Send the same words as a message of their own, or use a terminal of your own.',
      1,
    );
  if (!options.dismiss) return approve(request, options, stateDir);
  for (const one of requests) dismissRequest(stateDir, one.id);
  console.log(`Dismissed ${requests.map((one) => one.id).join(', ')}.`);
}

async function approve(request: ApprovalRequest, { session, always, yes }: Options, stateDir: string): Promise<void> {
  const { dismissRequest, grantApproval } = await import('../state/approvals/index.js');
  const scope = always ? 'always' : session ? 'session' : 'once';
  if (scope !== 'once' && !request.verdict)
    throw new UserError('An earlier Curfew kept this call, so it can be approved only once.');
  console.log(describe(request));
  const writeGrants = scope === 'always' ? await lastingGrant(request) : undefined;

  if (!process.stdin.isTTY && request.verdict === 'deny')
    throw new UserError('A call that was denied can be approved only in a terminal.');
  if (!process.stdin.isTTY && !yes) throw new UserError('There is no terminal to confirm in. Add --yes to approve.');
  const extent = { once: 'once', session: 'for the rest of its session', always: 'from now on' }[scope];
  const { confirm } = await import('../base/confirm.js');
  if (!yes && !(await confirm(`Allow this ${extent}?`))) throw new UserError('Not approved.', 1);

  if (scope === 'always') {
    writeGrants?.();
    dismissRequest(stateDir, request.id);
  } else grantApproval(stateDir, request, scope);
  const { record } = await import('../state/log/write/record.js');
  const { logPathIn } = await import('../state/log/files.js');
  const { pid: _, caller: __, ...context } = request.asker;
  const approval = { kind: 'approval', approvalId: request.id, scope, by: 'command' } as const;
  const unlogged = record(logPathIn(stateDir), [{ ...context, ...approval }]);
  if (unlogged) console.error(printable(unlogged));
  const next = request.prompt ? 'A prompt that is still open needs its answer.' : 'Ask the agent to repeat the call.';
  console.log(`\nApproved, ${extent}. ${next}${scope === 'once' ? '' : ' `curfew grants` can take it back.'}`);
}

/** Shows what `--always` would write, and where. */
async function lastingGrant({ id, grants }: ApprovalRequest): Promise<() => void> {
  if (!grants)
    throw new UserError(
      `No grant would allow this and nothing else. Use \`curfew approve ${id} --session\`, or write one yourself.`,
    );
  console.log();
  return proposeGrants(grants);
}

function describe({ id, at, asker, tool, cwd, input, reasons, verdict, masked }: ApprovalRequest): string {
  const fields = Object.entries(input ?? {}).flatMap(([name, value]) => {
    const [first, ...more] = (typeof value === 'string' ? value : JSON.stringify(value)).split('\n');
    return [`  ${name}: ${first}`, ...more.map((line) => `    | ${line}`)];
  });
  const when = `session ${asker.session.slice(0, 8)}, ${dayAndTime(at)}`;
  const status = masked ? 'masked' : verdict === 'deny' ? 'denied' : 'held';
  const heading = `${id}  ${status}: ${tool} in ${cwd}, ${when}`;
  return [heading, ...fields, ...reasons, ...(masked ? [MASKED] : [])].map(printable).join('\n');
}
