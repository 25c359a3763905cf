// `install-hook --managed` and `uninstall-hook --managed`.
import { UserError } from '../base/errors.js';
import { printable } from '../base/text.js';
import {
  assertOpenToAll,
  changeableByOthers,
  type ManagedAgent,
  type ManagedOptions,
  managedAgents,
  removeManaged,
  scriptFile,
  settingsFile,
  writeManaged,
} from '../runtime/install/managed.js';

function agentsNamed(name: string | undefined): ManagedAgent[] {
  const agents = managedAgents(name);
  if (agents.length > 0) return agents;
  throw new UserError(`Curfew knows no machine-wide settings for ${name}. Each user runs \`curfew install-hook\`.`);
}

function assertRoot(): void {
  if (process.getuid?.() !== 0) throw new UserError("Machine-wide settings are root's to change. Run this with sudo.");
}

export function printManaged(agent: string | undefined, options: ManagedOptions): void {
  const files = [scriptFile(options), ...agentsNamed(agent).map((one) => settingsFile(one, options, false))];
  const listed = files.map(({ path, mode, text }) => ({
    path,
    mode: mode.toString(8).padStart(4, '0'),
    ...(path.endsWith('.json') ? { json: JSON.parse(text) } : { text }),
  }));
  console.log(JSON.stringify(listed, null, 2));
}

export function installManaged(agent: string | undefined, options: ManagedOptions): void {
  const agents = agentsNamed(agent);
  assertRoot();
  assertOpenToAll(options);
  // Every file is worked out before any is written, so one that does not parse changes nothing.
  const planned = agents.map((one) => ({ title: one.adapter.title, file: settingsFile(one, options, true) }));
  writeManaged(scriptFile(options));
  for (const { title, file } of planned) {
    writeManaged(file);
    console.log(`${title}: hooks installed for every user in ${file.path}`);
  }
  if (options.policyFile) console.log(printable(`Policy: ${options.policyFile}`));
  if (!options.failClosed) console.log('Observe mode: everything is recorded, and nothing is blocked.');
  const changeable = changeableByOthers(options);
  if (changeable)
    console.error(printable(`Every user now depends on ${changeable}, which someone other than root can change.`));
  console.error('Next: as an ordinary user, run `curfew doctor`.');
}

export function uninstallManaged(agent: string | undefined): void {
  const agents = agentsNamed(agent);
  assertRoot();
  const removed = agents.filter(removeManaged);
  for (const { adapter, file } of removed) console.log(`${adapter.title}: hooks removed from ${file}`);
  console.error(
    removed.length > 0 ? "Each user's log, checkpoints and own hooks stay." : 'No machine-wide hooks were installed.',
  );
}
