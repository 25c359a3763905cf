// Where Gemini CLI keeps its settings, and what stops its hooks from running.

import { dirname, join, resolve } from 'node:path';
import { dig, type Fields } from '../../../base/fields.js';
import { isWithin } from '../../../base/paths.js';
import { profile } from '../../../core/model/agents/gemini.js';
import type { AgentLocation, HookList, OffSwitch } from '../adapter.js';
import { commandLineWithFallback } from '../command.js';
import { dotenvSwitches, jsonIn } from '../config.js';
import { inUserFolder } from '../protocol.js';

const NAME = 'curfew';
const SYSTEM_DIR = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export const settings: HookList = {
  file: (env) => inUserFolder(profile, env, 'settings.json'),
  blank: {},
  allowsComments: true,
  entry: (command) => ({
    hooks: [
      {
        type: 'command',
        name: NAME,
        command: commandLineWithFallback(command, (reason) => ({ decision: 'deny', reason })),
        timeout: command.timeoutSeconds * 1000,
      },
    ],
  }),
  offSwitches,
  managed: { file: join(SYSTEM_DIR, 'settings.json') },
  caveat: 'It runs no hooks in a folder that you tell it not to trust.',
};

function offSwitches(where: AgentLocation): OffSwitch[] {
  const { env, startDir, files } = where;
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_DIR, 'settings.json');
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  // The last to set a value wins.
  const layers = [...new Set([defaults, settings.file(env), join(startDir, '.gemini/settings.json'), system])].map(
    (file) => ({ file, content: jsonIn(file, files) }),
  );
  const turningOff = (...keys: string[]) => {
    const last = layers.findLast(({ content }) => dig(content, ...keys) !== undefined);
    return dig(last?.content, ...keys) === false ? last : undefined;
  };
  const disabled = turningOff('hooksConfig', 'enabled');
  return [
    ...(disabled ? [{ file: disabled.file, what: 'sets hooksConfig.enabled to false' }] : []),
    ...layers
      .filter(({ content }) => listsCurfew(content))
      .map(({ file }) => ({ file, what: `lists ${NAME} in hooksConfig.disabled` })),
    ...dotenvSwitches(profile, where),
    ...distrust(where, !turningOff('security', 'folderTrust', 'enabled')),
  ];
}

const listsCurfew = (content: Fields): boolean => [dig(content, 'hooksConfig', 'disabled')].flat().includes(NAME);

/** In a folder that it does not trust, Gemini still runs tools, but not even the user's own hooks. */
function distrust({ env, startDir, files }: AgentLocation, asksForTrust: boolean): OffSwitch[] {
  if (env.GEMINI_RESTRICTED_MODE === 'true') return [{ what: 'sets GEMINI_RESTRICTED_MODE' }];
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return [{ what: 'sets GEMINI_CLI_TRUST_WORKSPACE to false' }];
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || !asksForTrust) return [];
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || inUserFolder(profile, env, 'trustedFolders.json');
  const [nearest] = Object.entries(jsonIn(file, files))
    .filter(([path, level]) =>
      isWithin(files.realPath(startDir), files.realPath(resolve(level === 'TRUST_PARENT' ? dirname(path) : path))),
    )
    .sort(([a], [b]) => b.length - a.length);
  const fix = 'Trust it with /permissions in Gemini CLI, or start Gemini CLI with `curfew run`.';
  return nearest?.[1] === 'DO_NOT_TRUST' ? [{ file, what: `marks ${nearest[0]} as not trusted`, fix }] : [];
}
