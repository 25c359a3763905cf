import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { homeOf } from '../../base/state.js';
import { userFolderOf } from '../../core/model/agents/profile.js';
import type { Adapter } from '../../guard/agents/adapter.js';
import { codeCacheIn, shimPathIn } from '../../state/installation/paths.js';
import {
  type Installation,
  type Registration,
  readInstallation,
  writeInstallation,
} from '../../state/installation/record.js';
import { forgetUnjudged } from '../../state/installation/unjudged.js';
import { planFiles } from './hook-files.js';
import { planList } from './hook-list.js';
import { type Runtime, writeScripts } from './scripts.js';
import { executableOf, type Release, searchPathOf, tooOld } from './versions.js';

export interface InstallOptions {
  readonly stateDir: string;
  readonly env: Environment;
  readonly runtime: Runtime;
  readonly policyFile: string | undefined;
  readonly failClosed: boolean;
  readonly daemon: boolean;
  readonly release?: Release;
}

export const isPresent = (adapter: Adapter, env: Environment): boolean =>
  existsSync(userFolderOf(adapter.profile, homeOf(env), env)) || executableOf(adapter, env) !== undefined;

/** Returns whether the agent's settings had to change. */
export function install(adapter: Adapter, options: InstallOptions): boolean {
  const { stateDir, env, runtime, failClosed, release } = options;
  const refusal = tooOld(adapter, release);
  if (refusal) throw new UserError(`${refusal} Its settings were left as they are.`);
  const { settings } = adapter;
  const file = settings.file(env);
  const registrations = readInstallation(stateDir)?.registrations ?? [];
  const earlier = registrations.find((registration) => registration.file === file);
  const wiring = { adapter, file, shim: shimPathIn(stateDir), home: runtime.home, failClosed, release, earlier };
  const plan = 'sources' in settings ? planFiles(settings, wiring) : planList(settings, wiring);
  const createdFolder = earlier?.createdFolder || !existsSync(dirname(file));
  const registration: Registration = { agent: adapter.name, file, failClosed, createdFolder, ...plan.record };

  // A running agent reloads its settings at once, and the hook then compares them with the record.
  const others = registrations.filter((other) => other !== earlier);
  writeState(options, [...others, registration], readInstallation(stateDir)?.managed);
  const changed = plan.apply();
  forgetUnjudged(stateDir, adapter.name);
  return changed;
}

/** Makes the user's own hook script for the machine-wide hooks to run. It touches no agent's settings. */
export function setUp(options: InstallOptions): void {
  writeState(options, readInstallation(options.stateDir)?.registrations ?? [], { failClosed: options.failClosed });
}

function writeState(
  { stateDir, env, runtime, policyFile, daemon }: InstallOptions,
  registrations: readonly Registration[],
  managed: Installation['managed'],
): void {
  const installation = {
    policyFile,
    searchPath: searchPathOf(env),
    libraryPath: env.LD_LIBRARY_PATH,
    home: runtime.home,
    daemon,
    managed,
    registrations,
  };
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  rmSync(codeCacheIn(stateDir), { recursive: true, force: true });
  writeScripts(stateDir, installation, runtime);
  writeInstallation(stateDir, installation);
}

/** Points the scripts at the copy of Curfew and of Node that is running now. */
export function relink(stateDir: string, runtime: Runtime): void {
  const installation = readInstallation(stateDir);
  if (!installation) throw new UserError('No hooks are installed. Run `curfew install-hook`.');
  writeScripts(stateDir, installation, runtime);
}
