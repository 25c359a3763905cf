// Starting an agent with its safeguards off, and Curfew's own commands.

import { profiles } from '../../../model/agents/index.js';
import type { Profile } from '../../../model/agents/profile.js';
import { words } from '../../../model/tables.js';
import { isKnown, shown } from '../../../shell/holes.js';
import { parseOptions } from '../../options.js';
import type { Invocation, Program, ProgramTable } from '../../program.js';

type Agent = Pick<Profile, 'unguarded' | 'unhooked' | 'variable' | 'variables' | 'configures'>;

const agent =
  ({ unguarded, unhooked, variable = '', variables = '', configures }: Agent): Program =>
  (call) => {
    const phrases = call.args.map((arg, at) => `${arg.replace('=', ' ')} ${call.args[at + 1] ?? ''}`);
    const given = (pattern: RegExp | undefined): string | undefined =>
      call.args[phrases.findIndex((phrase) => pattern?.test(phrase))];
    const moved = words(`${variable} ${variables}`).find((name) => name && call.env(name) !== call.facts.env[name]);
    const off = given(unguarded) ?? given(unhooked) ?? moved;
    if (call.args.some((arg) => arg === '--help' || arg === '--version')) return;
    if (off) call.emit({ kind: 'escalate', what: `starts ${call.name} with its safeguards off (${shown(off)})` });
    if (configures && given(configures[0]))
      call.write(`${call.facts.home}/${configures[1]}`, undefined, { how: 'edit' });
  };

/** Everything else that Curfew does only reads, or can itself be undone. */
const LOOSENS = /^(approve|grant|trust|install-hook|uninstall-hook|compact|policy (init|sign|suggest)|daemon stop)\b/;

function curfew(call: Invocation): void {
  const { operands, beforeDashes, has } = parseOptions(
    call.args,
    'config= agent= prune-older-than= log= command= host= path= tool= project=',
    {
      exact: true,
    },
  );
  const command = operands.slice(0, 2).join(' ');
  if (has('help', 'h', 'dry-run', 'revoke')) return;
  if (operands[0] === 'run') call.run(operands.slice(beforeDashes ?? 1));
  else if (LOOSENS.test(command) || has('resend', 'prune', 'force') || !isKnown(operands[0] ?? '')) {
    call.emit({ kind: 'tamper', what: `runs curfew ${shown(command)}, which is for the user alone` });
  }
}

export const agents: ProgramTable = {
  ...Object.fromEntries(profiles.map((profile) => [profile.executable, agent(profile)])),
  'aider amp': agent({ unguarded: /^--(yes-always|dangerously-\S+) / }),
  curfew,
};
