// The agents' state and settings: whose is there at all, and what in it cannot be changed.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { isWithin } from '../../../base/paths.js';
import { profiles } from '../../../core/model/agents/index.js';
import { type Profile, userFolderOf } from '../../../core/model/agents/profile.js';
import type { Facts } from '../../../core/model/facts.js';
import type { Credential } from '../../../core/model/policy.js';
import { words } from '../../../core/model/tables.js';
import { agentSettings, agentStateFiles } from '../../../core/places/agents.js';
import type { ViewBuilder } from './builder.js';
import { isInWorkTree } from './git.js';
import { AGENT_SETTINGS, credential, RUNS_LATER } from './objections.js';
import { MAX_SETTINGS_BYTES } from './settings.js';

/** A path in a command line, in a file of settings. */
const NAMED_PATH = /(?<=["'\s=])(?:~|\$HOME|\$\{HOME\})?\/[^\s"'\\;|&)]+/g;
const SCRIPT = /\.(sh|bash|zsh|[cm]?[jt]s|py|rb)$/;

export const grantedAgents = (granted: readonly Credential[]): Profile[] =>
  profiles.filter(({ name }) => granted.includes(name));

/** Paths in the agent's folder for the user. */
export const entriesOf = (agent: Profile, entries: string | undefined, { home, env }: Facts): string[] =>
  words(entries ?? '')
    .filter(Boolean)
    .map((entry) => join(userFolderOf(agent, home, env), entry));

export const stateOf = (agent: Profile, { home, env }: Facts): string[] => [
  userFolderOf(agent, home, env),
  ...(agent.dataFolders?.(home, env) ?? []),
  ...(agent.homeFile ? [join(home, agent.homeFile)] : []),
];

/** `named` are the paths that the user has granted. */
export function openAgents(
  view: ViewBuilder,
  granted: readonly Credential[],
  named: readonly string[],
  facts: Facts,
): void {
  const { files, projectRoots } = facts;
  for (const agent of profiles) {
    const state = stateOf(agent, facts).filter((path) => files.kind(path));
    if (!granted.includes(agent.name)) {
      const objection = {
        ...credential(agent.name),
        why: `which is ${agent.name}'s own state`,
        severity: 'high',
      } as const;
      for (const path of state.map(files.realPath)) {
        if (!named.includes(path) && !projectRoots.some((root) => isWithin(path, root)))
          view.hideExceptOpened(path, objection);
      }
      continue;
    }
    for (const path of state) view.set(path, { access: 'write', exempt: true });
    // Sessions outside load these too, while this one runs.
    for (const path of entriesOf(agent, agent.perSession, facts))
      if (files.kind(path) === 'directory') view.set(path, { access: 'write', exempt: true, scratch: true });
    // Any of these may be a link into a folder of dotfiles.
    const linked = entriesOf(agent, `${agent.hooks} ${agent.settings} ${agent.runsLater ?? ''}`, facts);
    for (const path of linked) {
      view.show(path, RUNS_LATER);
      for (const name of files.list(path)) view.show(join(path, name), RUNS_LATER);
    }
    for (const script of scriptsNamedBy(agent, facts)) {
      view.show(script, RUNS_LATER);
      if (!projectRoots.some((root) => isWithin(script, root))) view.protect(script, RUNS_LATER);
    }
  }
}

/** The status line, hooks and helpers that the user's settings start. */
export function scriptsNamedBy(agent: Profile, facts: Facts): string[] {
  const { home, files, stateDir } = facts;
  const isScript = (path: string): boolean =>
    files.kind(path) === 'file' && (SCRIPT.test(path) || Boolean(attempt(() => statSync(path).mode & 0o100)));
  return entriesOf(agent, `${agent.hooks} ${agent.settings}`, facts)
    .filter((file) => !entriesOf(agent, agent.state, facts).includes(file))
    .flatMap((file) => files.text(file, MAX_SETTINGS_BYTES)?.match(NAMED_PATH) ?? [])
    .map((path) => path.replace(/^[^/]+/, home))
    .filter((path) => !isWithin(path, stateDir) && isScript(files.realPath(path)));
}

/** A grant lifts the protection of a project's file only by naming it. Returns those that were lifted. */
export function protectSettings(view: ViewBuilder, writable: readonly string[], facts: Facts): string[] {
  const { files, home, env, projectRoots } = facts;
  const state = agentStateFiles(home, env);
  const settings = [...agentSettings('hooks', facts), ...agentSettings('settings', facts)];
  for (const agent of profiles) {
    const folder = userFolderOf(agent, home, env);
    const named = agent.hooksNamed ? files.list(folder).filter((name) => agent.hooksNamed?.test(name)) : [];
    settings.push(...named.map((name) => join(folder, name)));
  }
  const isInProject = (path: string): boolean => projectRoots.some((root) => isWithin(path, root));
  const lifted = writable.filter((path) => isInProject(path) && settings.some((entry) => isWithin(path, entry)));
  for (const path of settings.filter((entry) => !state.includes(entry))) {
    const tracked = isInProject(path) && isInWorkTree(files.realPath(path), facts);
    view.protect(path, AGENT_SETTINGS, { tracked, preferences: true });
  }
  for (const path of lifted) view.set(path, { access: 'write', exempt: true });
  return lifted;
}
