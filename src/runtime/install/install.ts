import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { homeOf } from '../../base/state.js';
import { userFolderOf } from '../../core/model/agents/profile.js';
import type { Adapter } from '../../guard/agents/adapter.js';
import { AGENT_TIMEOUT_SECONDS } from '../../guard/hook/budget.js';
import { hookedEvents, unhookedEvents } from '../../state/installation/entries.js';
import { codeCacheIn, shimPathIn } from '../../state/installation/paths.js';
import { type Registration, readInstallation, writeInstallation } from '../../state/installation/record.js';
import { forgetUnjudged } from '../../state/installation/unjudged.js';
import { valueAt } from './json-text.js';
import { type Runtime, writeScripts } from './scripts.js';
import { containersIn, readSettings, saveSettings, withHooks, withoutHooks } from './settings-file.js';
import { updateTrust } from './trust.js';
import { executableOf, predates, type Release, searchPathOf, tooOld } from './versions.js';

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

export function entriesFor(
  adapter: Adapter,
  stateDir: string,
  failClosed: boolean,
  release?: Release,
): Registration['entries'] {
  const entry = (event: string) =>
    adapter.settings.entry({
      event,
      program: shimPathIn(stateDir),
      args: [adapter.name, event],
      timeoutSeconds: AGENT_TIMEOUT_SECONDS,
      failClosed: failClosed && adapter.gates.includes(event),
    });
  const understood = adapter.notifications.filter((event) => !predates(release, adapter.releases?.events?.[event]));
  return Object.fromEntries([...adapter.gates, ...understood].map((event) => [event, entry(event)]));
}

/** Returns whether the agent's settings had to change. */
export function install(
  adapter: Adapter,
  { stateDir, env, runtime, policyFile, failClosed, daemon, release }: InstallOptions,
): boolean {
  const refusal = tooOld(adapter, release);
  if (refusal) throw new UserError(`${refusal} Its settings were left as they are.`);
  const shim = shimPathIn(stateDir);
  const file = adapter.settings.file(env);
  const registrations = readInstallation(stateDir)?.registrations ?? [];
  const earlier = registrations.find((registration) => registration.file === file);
  const current = readSettings(file, adapter.settings.allowsComments);
  const blank = `${JSON.stringify(adapter.settings.blank, null, 2)}\n`;
  const bare = withoutHooks(current ?? blank, shim, earlier?.found ?? []);
  const trustFile = adapter.settings.trust?.file(file);
  const registration: Registration = {
    agent: adapter.name,
    file,
    failClosed,
    entries: entriesFor(adapter, stateDir, failClosed, release),
    createdAs: statSync(file, { throwIfNoEntry: false }) ? earlier?.createdAs : blank,
    createdFolder: earlier?.createdFolder || !existsSync(dirname(file)),
    createdTrust: earlier?.createdTrust || (trustFile !== undefined && !existsSync(trustFile)),
    found: containersIn(bare),
  };
  const upToDate =
    current !== undefined &&
    unhookedEvents(valueAt(current, []), registration.entries, shim).length === 0 &&
    hookedEvents(valueAt(current, []), shim).every((event) => event in registration.entries);
  const edited = upToDate ? undefined : withHooks(bare, registration);

  // A running agent reloads its settings at once, and the hook then compares them with the record.
  const others = registrations.filter((other) => other !== earlier);
  const installation = {
    policyFile,
    searchPath: searchPathOf(env),
    libraryPath: env.LD_LIBRARY_PATH,
    home: runtime.home,
    daemon,
    registrations: [...others, registration],
  };
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  rmSync(codeCacheIn(stateDir), { recursive: true, force: true });
  writeScripts(stateDir, installation, runtime);
  writeInstallation(stateDir, installation);
  if (edited !== undefined) saveSettings(file, edited);
  updateTrust(adapter.settings, { file, shim, before: current ?? blank, after: edited ?? current ?? blank });
  forgetUnjudged(stateDir, adapter.name);
  return edited !== undefined;
}

/** Points the scripts at the copy of Curfew and of Node that is running now. */
export function relink(stateDir: string, runtime: Runtime): void {
  const installation = readInstallation(stateDir);
  if (!installation) throw new UserError('No hooks are installed. Run `curfew install-hook`.');
  writeScripts(stateDir, installation, runtime);
}
