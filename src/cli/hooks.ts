import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { bundlePath } from '../base/bundles.js';
import { messageOf, UserError } from '../base/errors.js';
import { homeOf, stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import type { Adapter } from '../guard/agents/adapter.js';
import { adapterNamed, adapters } from '../guard/agents/index.js';
import { defaultPolicyFile, errorText, policyFileOf, resolvePolicy } from '../state/policy/resolve.js';
import { commandLine } from './config-option.js';

interface Options {
  readonly agent?: string;
  readonly config?: string;
  readonly daemon?: boolean;
  readonly relink?: boolean;
}

export const agentOption = (): Option =>
  new Option('--agent <name>', 'only this agent').choices(adapters.map(({ name }) => name));

export function addHookCommands(program: Command): void {
  program
    .command('install-hook')
    .description('Guard and record the agents found on this machine')
    .addOption(agentOption())
    .option('--config <file>', 'the policy file that the hooks use from now on')
    .option('--daemon', 'answer hooks from a resident process (the default)')
    .option('--no-daemon', 'start Node for every hook; sinks and limits are then not looked after')
    .addOption(new Option('--relink', 'only point the hook at this copy of Curfew').hideHelp())
    .addHelpText(
      'after',
      '\nExamples:\n  curfew install-hook\n  curfew install-hook --agent claude --config ~/team/policy.yaml',
    )
    .action(installHooks);
  program
    .command('uninstall-hook')
    .description("Take Curfew out of the agents' settings; the log and snapshots stay")
    .addOption(agentOption())
    .addHelpText('after', '\nExamples:\n  curfew uninstall-hook\n  curfew uninstall-hook --agent claude')
    .action(uninstallHooks);
}

async function installHooks({ agent, config, relink: relinkOnly, ...options }: Options): Promise<void> {
  const { install, isPresent, relink } = await import('../runtime/install/install.js');
  const { readInstallation } = await import('../state/installation/record.js');
  const { diskFiles } = await import('../state/facts/files.js');
  const { env } = process;
  const stateDir = stateDirOf(env);
  const runtime = { node: process.execPath, dist: dirname(bundlePath('hook.cjs')), home: homeOf(env) };
  if (relinkOnly) return relink(stateDir, runtime);

  const { releaseNotes, releaseOf } = await import('../runtime/install/versions.js');
  const { borrowedHomeProblem, networkProblem, ownershipProblem, systemProblem } = await import(
    '../runtime/install/system.js'
  );
  const obstacle = systemProblem(env) ?? borrowedHomeProblem(env) ?? ownershipProblem(stateDir, env);
  if (obstacle) throw new UserError(`${obstacle} Nothing was installed.`);

  const request = { env, config: config ?? commandLine().config };
  const loaded = resolvePolicy(request);
  if (loaded.errors.length > 0)
    throw new UserError(`${errorText(loaded)}\nNothing was installed: fix the policy, or name another with --config.`);

  const { policy } = loaded;
  const chosen = policyFileOf(request);
  const policyFile = chosen === defaultPolicyFile(stateDir) ? undefined : chosen;
  const failClosed = policy.mode === 'enforce';
  const daemon = options.daemon ?? readInstallation(stateDir)?.daemon ?? true;
  const wanted = adapters.filter((adapter) => (agent ? adapter.name === agent : isPresent(adapter, env)));
  if (wanted.length === 0)
    console.error('No agent was found. Wiring up Claude Code, so that it is guarded from its first run.');
  forEach(wanted.length > 0 ? wanted : adapters.slice(0, 1), (adapter: Adapter) => {
    const release = releaseOf(adapter, env);
    const changed = install(adapter, { stateDir, env, runtime, policyFile, failClosed, daemon, release });
    console.log(
      printable(
        `${adapter.title}: hooks ${changed ? 'installed' : 'already in place'} in ${adapter.settings.file(env)}`,
      ),
    );
    const { settings } = adapter;
    if ('trust' in settings && settings.trust)
      console.log(
        printable(`  Marked as trusted, these hooks and no others, in ${settings.trust.file(settings.file(env))}`),
      );
    for (const { file, what, fix } of settings.offSwitches({ env, startDir: process.cwd(), files: diskFiles() }))
      console.error(printable(`  They do not run yet: ${file ?? 'the environment'} ${what}.${fix ? ` ${fix}` : ''}`));
    if (settings.caveat) console.error(`  ${settings.caveat}`);
    for (const note of releaseNotes(adapter, release)) console.error(`  ${note}`);
  });
  if (!readInstallation(stateDir)) return;
  const onNetwork = networkProblem(stateDir);
  if (onNetwork) console.error(printable(onNetwork));
  if (daemon) (await import('../reports/sinks/background/secrets.js')).confirmSecrets(stateDir, policy.sinks, env);
  else await stopDaemon(stateDir);
  if (process.exitCode) return;
  if (policyFile) console.log(printable(`Policy: ${policyFile}`));
  if (!failClosed) console.log('Observe mode: everything is recorded, and nothing is blocked.');
  console.error('Next: start your agent and look for "Curfew is on". `curfew report` shows what it did.');
}

async function uninstallHooks({ agent }: Options): Promise<void> {
  const { uninstall } = await import('../runtime/install/uninstall.js');
  const { readInstallation } = await import('../state/installation/record.js');
  const stateDir = stateDirOf(process.env);
  const usual = adapters.map(({ name, settings }) => ({ agent: name, file: settings.file(process.env) }));
  const places = [...usual, ...(readInstallation(stateDir)?.registrations ?? [])].filter(
    (place) => !agent || place.agent === agent,
  );
  let found = false;
  forEach(new Map(places.map((place) => [place.file, place])).values(), ({ agent, file }) => {
    if (!uninstall(stateDir, file)) return;
    found = true;
    console.log(printable(`${adapterNamed(agent)?.title ?? agent}: hooks removed from ${file}`));
  });
  if (!readInstallation(stateDir)?.registrations.length) await stopDaemon(stateDir);
  if (!process.exitCode)
    console.error(
      found ? printable(`The log, policy and snapshots are still in ${stateDir}.`) : 'No hooks were installed.',
    );
}

const stopDaemon = async (stateDir: string) => (await import('./daemon/commands.js')).stopDaemon(stateDir);

/** One agent's broken settings do not hold up the others. */
function forEach<Item>(items: Iterable<Item>, work: (item: Item) => void): void {
  for (const item of items) {
    try {
      work(item);
    } catch (error) {
      console.error(`curfew: ${printable(messageOf(error))}`);
      process.exitCode = 2;
    }
  }
}
