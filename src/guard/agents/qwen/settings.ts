// Where Qwen Code keeps its settings, and what stops its hooks from running.
import { dirname, join } from 'node:path';
import { dig } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/qwen.js';
import type { AgentLocation, HookList, OffSwitch } from '../adapter.js';
import { commandLineWithDeadline } from '../command.js';
import { dotenvSwitches, jsonIn, switchedOn } from '../config.js';
import { inUserFolder } from '../protocol.js';

const SYSTEM_DIR = process.platform === 'darwin' ? '/Library/Application Support/QwenCode' : '/etc/qwen-code';
const HOOKLESS = ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'];

export const denial = (reason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

export const settings: HookList = {
  file: (env) => inUserFolder(profile, env, 'settings.json'),
  blank: {},
  allowsComments: true,
  entry: (command) => ({
    hooks: [
      {
        type: 'command',
        name: 'curfew',
        shell: 'bash',
        command: commandLineWithDeadline(command, denial),
        // Earlier releases count milliseconds, and later ones take a number this large for them.
        timeout: command.timeoutSeconds * 1000,
      },
    ],
  }),
  offSwitches,
  caveat: 'Qwen Code does not show "Curfew is on": look for its sessions in `curfew list`.',
  managed: { file: join(SYSTEM_DIR, 'settings.json') },
};

function offSwitches(where: AgentLocation): OffSwitch[] {
  const { env, startDir, files } = where;
  const system = env.QWEN_CODE_SYSTEM_SETTINGS_PATH || join(SYSTEM_DIR, 'settings.json');
  const defaults = env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json');
  // The last to set a value wins.
  const layers = [...new Set([defaults, settings.file(env), join(startDir, '.qwen/settings.json'), system])].map(
    (file) => ({ file, content: jsonIn(file, files) }),
  );
  const deciding = layers.findLast(({ content }) => content.disableAllHooks !== undefined);
  const fix = 'Qwen Code runs no hooks with it. Remove it, and confine Qwen Code with `curfew run` instead.';
  return [
    ...(deciding?.content.disableAllHooks === true ? [{ file: deciding.file, what: 'sets disableAllHooks' }] : []),
    ...layers
      .filter(({ content }) => dig(content, 'tools', 'executionSandbox'))
      .map(({ file }) => ({ file, what: 'sets tools.executionSandbox', fix })),
    ...layers.flatMap(({ file, content }) =>
      switchedOn(HOOKLESS, content.env).map((name) => ({ file, what: `sets ${name}` })),
    ),
    ...switchedOn(HOOKLESS, env).map((name) => ({ what: `sets ${name}` })),
    ...dotenvSwitches(profile, where),
  ];
}
