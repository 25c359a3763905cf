import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { bundlePath } from '../base/bundles.js';
import { messageOf, UserError } from '../base/errors.js';
import { homeOf, stateDirOf } from '../base/state.js';
import { printable } from '../base/text.js';
import type { Adapter } from '../guard/agents/adapter.js';
import { adapterNamed, adapters } from '../guard/agents/index.js';
import type { Runtime } from '../runtime/install/scripts.js';
import { defaultPolicyFile, errorText, policyFileOf, resolvePolicy } from '../state/policy/resolve.js';
import { commandLine } from './config-option.js';

interface Options {
  readonly agent?: string;
  readonly config?: string;
  readonly daemon?: boolean;
  readonly relink?: boolean;
  readonly managed?: boolean;
  readonly print?: boolean;
  readonly setUp?: boolean;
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
    .option('--managed', 'for every user of this machine, in the settings that agents keep for administrators')
    .addOption(
      new Option('--print', 'print the files of --managed as JSON, and write nothing').implies({ managed: true }),
    )
    .addOption(new Option('--set-up', 'only write the hook script, for the machine-wide hooks').hideHelp())
    .addOption(new Option('--relink', 'only point the hook at this copy of Curfew').hideHelp())
    .addHelpText(
      'after',
      '\nExamples:\n  curfew install-hook\n  curfew install-hook --agent claude --config ~/team/policy.yaml\n  sudo curfew install-hook --managed --config /etc/curfew/policy.yaml',
    )
    .action(installHooks);
  program
    .command('uninstall-hook')
    .description("Take Curfew out of the agents' settings; the log and checkpoints stay")
    .addOption(agentOption())
    .option('--managed', 'take it out of the machine-wide settings')
    .addHelpText('after', '\nExamples:\n  curfew uninstall-hook\n  curfew uninstall-hook --agent claude')
    .action(uninstallHooks);
}

async function installHooks({ agent, config, relink: relinkOnly, ...options }: Options): Promise<void> {
  const { install, isPresent, relink, setUp } = await import('../runtime/install/install.js');
  const { readInstallation } = await import('../state/installation/record.js');
  const { diskFiles } = await import('../state/facts/files.js');
  const { env } = process;
  const stateDir = stateDirOf(env);
  const runtime = { node: process.execPath, dist: dirname(bundlePath('hook.cjs')), home: homeOf(env) };
  if (relinkOnly) return relink(stateDir, runtime);
  if (options.managed) return installForEveryone({ ...options, agent, config }, runtime);

  const { releaseNotes, releaseOf } = await import('../runtime/install/versions.js');
  const { borrowedHomeProblem, networkProblem, ownershipProblem, systemProblem } = await import(
    '../runtime/install/system.js'
  );
  const obstacle = systemProblem(env) ?? borrowedHomeProblem(env) ?? ownershipProblem(stateDir, env);
  if (obstacle) throw new UserError(`${obstacle} Nothing was installed.`);

  const request = { env, config: config ?? commandLine().config };
  const loaded = resolvePolicy(request);
  // A hook says what is wrong with its policy at every call, and goes on guarding.
  if (loaded.errors.length > 0 && !options.setUp)
    throw new UserError(`${errorText(loaded)}\nNothing was installed: fix the policy, or name another with --config.`);

  const { policy } = loaded;
  const chosen = policyFileOf(request);
  const policyFile = chosen === defaultPolicyFile(stateDir) ? undefined : chosen;
  const failClosed = policy.mode === 'enforce';
  const daemon = options.daemon ?? readInstallation(stateDir)?.daemon ?? true;
  if (options.setUp) return setUp({ stateDir, env, runtime, policyFile, failClosed, daemon });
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

async function installForEveryone({ agent, config, print, daemon = true }: Options, runtime: Runtime): Promise<void> {
  const { installManaged, printManaged } = await import('./managed-hooks.js');
  const { systemProblem } = await import('../runtime/install/system.js');
  const { env } = process;
  const named = config ?? commandLine().config;
  const policyFile = named === undefined ? undefined : resolve(named);
  // The administrator's own state folder has no say, and is not written to.
  const stateDir = mkdtempSync(join(tmpdir(), 'curfew-'));
  try {
    const loaded = resolvePolicy({ env: { HOME: env.HOME }, stateDir, config: policyFile });
    const obstacle = systemProblem(env) ?? (loaded.errors.length > 0 ? errorText(loaded) : undefined);
    if (obstacle) throw new UserError(`${obstacle}\nNothing was installed.`);
    const options = { env, runtime, policyFile, daemon, failClosed: loaded.policy.mode === 'enforce' };
    (print ? printManaged : installManaged)(agent, options);
  } finally {
    rmSync(stateDir, { recursive: true, force: true });
  }
}

async function uninstallHooks({ agent, managed }: Options): Promise<void> {
  if (managed) return (await import('./managed-hooks.js')).uninstallManaged(agent);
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
      found ? printable(`The log, policy and checkpoints are still in ${stateDir}.`) : 'No hooks were installed.',
    );
  const { managedFileOf } = await import('../runtime/install/managed.js');
  const left = adapters.filter((adapter) => (!agent || adapter.name === agent) && managedFileOf(adapter));
  if (left.length > 0)
    console.error(
      'The machine-wide hooks still run. An administrator removes them with `curfew uninstall-hook --managed`.',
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
