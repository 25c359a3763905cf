// Where coding agents keep their settings and their state.

import { dirname } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { isWithin } from '../../base/paths.js';
import { rememberedFor } from '../../base/remembered.js';
import { agentDataFolders, agentHomeFiles, profiles } from '../model/agents/index.js';
import { type Profile, projectFolderOf, userFolderOf } from '../model/agents/profile.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';

const entriesOf = (folder: string, entries: string): string[] => words(entries).map((entry) => `${folder}/${entry}`);

/** The agents' folders of settings and state. */
export const agentFolders = (home: string, env: Environment): string[] => [
  ...profiles.map((agent) => userFolderOf(agent, home, env)),
  ...agentDataFolders(home, env),
];

/** Files that mix settings with state, which a confined agent must still be able to write. */
export const agentStateFiles = (home: string, env: Environment): string[] => [
  ...agentHomeFiles(home),
  ...profiles.flatMap((agent) => (agent.state ? entriesOf(userFolderOf(agent, home, env), agent.state) : [])),
];

export const agentNoteFolders = (home: string, env: Environment): string[] =>
  profiles.flatMap((agent) => entriesOf(userFolderOf(agent, home, env), agent.notes));

type Kind = 'hooks' | 'settings';
type Whereabouts = Pick<Facts, 'home' | 'env' | 'projectRoots'>;

/** The files and folders of one kind, for the user and for the project. */
export function agentSettings(kind: Kind, { home, env, projectRoots }: Whereabouts): string[] {
  const loose = profiles.flatMap(({ elsewhere }) => (elsewhere?.[kind] ? words(elsewhere[kind]) : []));
  return [
    ...profiles.flatMap((agent) =>
      [userFolderOf(agent, home, env), ...projectRoots.map((root) => `${root}/${projectFolderOf(agent)}`)].flatMap(
        (folder) => entriesOf(folder, agent[kind]),
      ),
    ),
    ...projectRoots.flatMap((root) => loose.map((entry) => `${root}/${entry}`)),
    ...(kind === 'hooks' ? profiles.flatMap(({ managed }) => managed ?? []) : agentHomeFiles(home)),
  ];
}

/** Settings kept as symlinks into a dotfiles folder are recognised at both ends. */
const settingsOf = rememberedFor((facts: Facts): readonly (readonly [Kind, string])[] =>
  (['hooks', 'settings'] as const).flatMap((kind) =>
    agentSettings(kind, facts).flatMap((path) => [path, facts.files.realPath(path)].map((one) => [kind, one] as const)),
  ),
);

/** Whether a path holds an agent's settings, and of which kind. A session may start in any folder of the project. */
export function agentSettingKind(path: string, facts: Facts): Kind | undefined {
  const lower = path.toLowerCase();
  const listed = settingsOf(facts).find(([, entry]) => isWithin(lower, entry.toLowerCase()));
  if (listed) return listed[0];
  const isInUserFolder = (agent: Profile): boolean => dirname(path) === userFolderOf(agent, facts.home, facts.env);
  if (profiles.some((agent) => agent.hooksNamed?.test(lower) && isInUserFolder(agent))) return 'hooks';
  if (
    !facts.projectRoots.some((root) => isWithin(path, root)) ||
    /\/(fixtures|testdata|examples?|templates?)\//.test(lower)
  )
    return undefined;
  const isAmongHooks = (agent: Profile): boolean =>
    entriesOf(`/${projectFolderOf(agent)}`, agent.hooks).some((entry) =>
      `${lower}/`.includes(`${entry.toLowerCase()}/`),
    );
  return profiles.some(isAmongHooks) ? 'hooks' : undefined;
}

/** The settings that exist at or inside a path, which go if it goes. A folder of hooks counts with its files. */
export const agentSettingsBelow = (path: string, facts: Facts): string[] =>
  settingsOf(facts)
    .filter(([, entry]) => isWithin(entry, path) || isWithin(path, entry))
    .flatMap(([kind, entry]) => [
      entry,
      ...(kind === 'hooks' ? facts.files.list(entry) : []).map((name) => `${entry}/${name}`),
    ])
    .filter((entry) => isWithin(entry, path) && facts.files.kind(entry));
