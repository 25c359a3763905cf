import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import type { ApprovalRequest } from '../state/approvals/index.js';

export function addApprove(program: Command): void {
  program
    .command('approve')
    .description('Let one call that was held back through once; without an id, list those that wait')
    .argument('[id]', 'the id in the refusal, or its first characters')
    .option('-y, --yes', 'do not ask for confirmation')
    .addHelpText('after', '\nExamples:\n  curfew approve\n  curfew approve 3fa94c1e')
    .action(approve);
}

async function approve(id: string | undefined, { yes }: { yes?: boolean }): Promise<void> {
  const { grantApproval, waitingRequests } = await import('../state/approvals/index.js');
  const stateDir = stateDirOf(process.env);
  const waiting = waitingRequests(stateDir);
  if (!id) {
    if (waiting.length > 0) console.log(waiting.map(describe).join('\n\n'));
    return console.error(
      waiting.length > 0 ? '\nTo let one through: curfew approve ID' : 'No call is waiting for approval.',
    );
  }
  const [request, another] = waiting.filter((one) => one.id.startsWith(id.toLowerCase()));
  if (!request) throw new UserError(`No waiting call has the id "${id}". Run \`curfew approve\` to list them.`);
  if (another) throw new UserError(`Several ids start with "${id}". Give more of it.`);
  const { startedByAgent } = await import('./approver.js');
  if (startedByAgent(request.asker, stateDir, process.env))
    throw new UserError('An agent cannot approve a call. Run this in a terminal of your own.', 1);

  console.log(describe(request));
  const { confirm } = await import('../base/confirm.js');
  if (!yes && process.stdin.isTTY && !(await confirm('Let this call through once?')))
    throw new UserError('Not approved.', 1);
  grantApproval(stateDir, request);
  const { record } = await import('../state/log/write/record.js');
  const { logPathIn } = await import('../state/log/files.js');
  const { pid: _, ...context } = request.asker;
  const unlogged = record(logPathIn(stateDir), [{ ...context, kind: 'approval', approvalId: request.id }]);
  if (unlogged) console.error(printable(unlogged));
  console.log('\nApproved, once. Ask the agent to repeat the call unchanged, within a day.');
}

function describe({ id, at, tool, cwd, input, reasons }: ApprovalRequest): string {
  const fields = Object.entries(input ?? {}).flatMap(([name, value]) => {
    const [first, ...more] = (typeof value === 'string' ? value : JSON.stringify(value)).split('\n');
    return [`  ${name}: ${first}`, ...more.map((line) => `    | ${line}`)];
  });
  const heading = `${id}  ${tool} in ${cwd}, ${new Date(at).toLocaleString()}`;
  return [heading, ...fields, ...reasons].map(printable).join('\n');
}
