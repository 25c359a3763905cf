// Writing a grant by hand, and all the leave that the user has given and that still holds.

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import type { GrantEntry } from '../core/model/decision.js';
import { commandLine } from './config-option.js';

interface Leave {
  readonly id: string;
  readonly lasts: string;
  readonly what: string;
  revoke(): void;
}

export function addGrants(program: Command): void {
  program
    .command('grant')
    .description('Lift one rule for one case, by writing a grant into your policy')
    .argument('<rule>', "the rule's id, as in the message")
    .option('--command <command>', 'exactly this command; * is a wildcard')
    .option('--system <name>', 'the host, context or profile that the command is pointed at')
    .option('--host <host>', 'the host that is reached, or that code comes from')
    .option('--path <path>', 'a path or glob, from the root of the project')
    .option('--tool <name>', "a tool's name")
    .option('--project <folder>', 'only in this project')
    .option('-y, --yes', 'do not ask for confirmation')
    .addHelpText('after', '\nExample:\n  curfew grant run-foreign-code --host astral.sh')
    .action(grant);
  program
    .command('grants')
    .description("List the policy's grants and the approvals that still hold, or revoke one")
    .option('--revoke <id>', 'take back the one with this id')
    .addHelpText('after', '\nExamples:\n  curfew grants\n  curfew grants --revoke 3fa94c1e')
    .action(grants);
}

/** The file that the hooks read, whatever this terminal's variables say. */
async function hooksPolicyFile(): Promise<string> {
  const { policyFileOf } = await import('../state/policy/resolve.js');
  return policyFileOf({ ...commandLine(), underHook: true });
}

/** Shows what would be written, and returns the function that writes it. */
export async function proposeGrants(entries: readonly GrantEntry[]): Promise<() => void> {
  const { grantText } = await import('../core/rules/remedy.js');
  const { addToPolicyList } = await import('../state/policy/edit.js');
  const { areGrantsLocked } = await import('../core/rules/grants.js');
  const { resolvePolicy } = await import('../state/policy/resolve.js');
  const { policy } = resolvePolicy({ ...commandLine(), underHook: true, refresh: false });
  const locked = entries.find(({ rule }) => areGrantsLocked(rule, policy));
  if (locked)
    throw new UserError(`Your team's policy locks grants of ${locked.rule}, so this one would be ignored.`, 1);
  const file = await hooksPolicyFile();
  const items = entries.map((entry) => `  - ${grantText(entry)}`);
  console.log([`This adds to the grants in ${file}:`, ...items].map(printable).join('\n'));
  return () => addToPolicyList(file, ['grants'], entries);
}

async function grant(rule: string, options: Omit<GrantEntry, 'rule'> & { yes?: boolean }): Promise<void> {
  const { command, system, host, path, tool, project, yes } = options;
  const { startedByAgent } = await import('./approver.js');
  if (startedByAgent(undefined, stateDirOf(process.env), process.env))
    throw new UserError('An agent cannot grant anything. Run this in a terminal of your own.', 1);
  // A grant can lift a denial, so a script cannot write one this way.
  if (!process.stdin.isTTY) throw new UserError('A grant is given in a terminal. Elsewhere, edit the policy file.');
  const folder = project && !project.startsWith('~') ? resolve(project) : project;
  const write = await proposeGrants([{ rule, command, system, host, path, tool, project: folder }]);
  const { confirm } = await import('../base/confirm.js');
  if (!yes && !(await confirm('Allow this from now on?'))) throw new UserError('Not granted.', 1);
  write();
  console.log('Granted. `curfew grants` can take it back.');
}

async function grants({ revoke }: { revoke?: string }): Promise<void> {
  const all = [...(await policyGrants()), ...(await approvals())];
  const line = ({ id, lasts, what }: Leave): string => printable(`${id}  ${lasts.padEnd(7)}  ${what}`);
  if (revoke === undefined) {
    if (all.length > 0) console.log(all.map(line).join('\n'));
    return console.error(all.length > 0 ? '\nTo take one back: curfew grants --revoke ID' : 'Nothing is granted.');
  }
  const chosen = all.filter(({ id }) => revoke !== '' && id.startsWith(revoke.toLowerCase()));
  if (chosen.length === 0) throw new UserError(`No grant has the id "${revoke}". Run \`curfew grants\` to list them.`);
  if (new Set(chosen.map(({ id }) => id)).size > 1)
    throw new UserError(`Several ids start with "${revoke}". Give more of it.`);
  for (const leave of chosen) {
    leave.revoke();
    console.log(`Revoked ${line(leave)}`);
  }
}

async function policyGrants(): Promise<Leave[]> {
  const { requirePolicy } = await import('../state/policy/resolve.js');
  const { removeFromPolicyList } = await import('../state/policy/edit.js');
  const { grantText } = await import('../core/rules/remedy.js');
  const own = await hooksPolicyFile();
  const layers = requirePolicy({ ...commandLine(), underHook: true }).layers.filter(({ trusted }) => trusted);
  return layers.flatMap(({ name, written }) =>
    written
      .filter(({ key, index }) => key === 'grants' && index !== undefined)
      .map(({ text, origin }) => ({
        id: sha256(`${name} ${text}`).slice(0, 8),
        lasts: 'always',
        what: `${grantText(JSON.parse(text))}  ${origin}`,
        revoke() {
          if (name !== own) throw new UserError(`That grant is not in your own file. Remove it at ${origin}.`);
          removeFromPolicyList(own, ['grants'], JSON.parse(text));
        },
      })),
  );
}

async function approvals(): Promise<Leave[]> {
  const { revokeApproval, standingApprovals } = await import('../state/approvals/index.js');
  const stateDir = stateDirOf(process.env);
  return standingApprovals(stateDir).map(({ scope, request: { id, reasons, asker, cwd } }) => ({
    id,
    lasts: scope,
    what: `${reasons.join(' ')}  ${cwd}, session ${asker.session.slice(0, 8)}`,
    revoke: () => revokeApproval(stateDir, id),
  }));
}
