// Where Codex keeps its hooks, and what stops them from running.
import { dirname, join, resolve } from 'node:path';
import { dig, type Fields } from '../../../base/fields.js';
import { homeOf } from '../../../base/state.js';
import { profile } from '../../../core/model/agents/codex.js';
import { userFolderOf } from '../../../core/model/agents/profile.js';
import type { AgentLocation, HookList, OffSwitch } from '../adapter.js';
import { commandLineOrRefusal } from '../command.js';
import { jsonIn, projectFolders, tomlIn } from '../config.js';
import { askCodex } from './app-server.js';
import { handlersIn, retrusted, untrustedEvents } from './trust.js';

/** Codex warns at every start about a longer one. */
const SESSION_END_SECONDS = 3;
const MANAGED = ['config.toml', 'managed_config.toml', 'requirements.toml'].map((name) => `/etc/codex/${name}`);

const configBeside = (hooksFile: string): string => join(dirname(hooksFile), 'config.toml');

export const settings: HookList = {
  file: (env) => resolve(userFolderOf(profile, homeOf(env), env), 'hooks.json'),
  blank: {},
  allowsComments: false,
  // Not `onFailure`: releases differ on whether it is part of a hook's hash, and skip a hook whose hash is not theirs.
  entry: (command) => ({
    hooks: [
      {
        type: 'command',
        command: commandLineOrRefusal(command),
        timeout: command.event === 'SessionEnd' ? SESSION_END_SECONDS : command.timeoutSeconds,
      },
    ],
  }),
  offSwitches,
  managed: { file: '/etc/codex/hooks.json', outranks: /does not trust|Codex ignores all of it/ },
  trust: { file: configBeside, rewritten: retrusted },
  askAgent: askCodex,
};

function offSwitches(where: AgentLocation): OffSwitch[] {
  const { env, files } = where;
  const hooksFile = settings.file(env);
  const userConfig = configBeside(hooksFile);
  const project = projectFolders(where).map((folder) => join(folder, '.codex/config.toml'));
  const switches = [...new Set([userConfig, ...project, ...MANAGED])].flatMap((file) =>
    switchesIn(tomlIn(file, files)).map((what) => ({ file, what })),
  );
  const hooks = jsonIn(hooksFile, files);
  const untrusted = untrustedEvents(tomlIn(userConfig, files), hooksFile, hooks, files);
  const fix = 'Run `curfew install-hook`, or trust and enable them with /hooks in Codex.';
  return [
    ...switches,
    ...discardsFile(hooks).map((what) => ({ file: hooksFile, what: `${what}, so Codex ignores all of it` })),
    ...(untrusted.length > 0
      ? [{ file: userConfig, what: `does not trust or enable Curfew's hook for ${untrusted.join(', ')}`, fix }]
      : []),
  ];
}

function switchesIn(config: Fields | undefined): string[] {
  if (!config) return ['is not valid TOML'];
  const off = ['hooks', 'codex_hooks'].filter((name) => dig(config, 'features', name) === false);
  return [
    ...off.map((name) => `sets features.${name} to false`),
    ...(config.allow_managed_hooks_only === true ? ['sets allow_managed_hooks_only'] : []),
  ];
}

const discardsFile = (hooks: Fields): string[] => [
  ...Object.keys(hooks).flatMap((key) => (key === 'hooks' || key === 'description' ? [] : `has the key "${key}"`)),
  ...(handlersIn(hooks).some(({ handler }) => handler.type === 'http') ? ['has a hook of type "http"'] : []),
];
