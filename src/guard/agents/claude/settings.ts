// Where Claude Code keeps its settings, and what in them stops hooks from running.

import { join, resolve } from 'node:path';
import type { Environment } from '../../../base/environment.js';
import { dig, type Fields, fieldsIn, isFields } from '../../../base/fields.js';
import { homeOf } from '../../../base/state.js';
import { shellQuoted } from '../../../base/text.js';
import type { JsonObject } from '../../../core/model/event.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { AgentLocation, HookList, OffSwitch } from '../adapter.js';
import { commandLineOrAdvice } from '../command.js';

const MAX_BYTES = 16 * 2 ** 20;
const MANAGED_DIR = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

export const configDirOf = (env: Environment): string => resolve(homeOf(env), env.CLAUDE_CONFIG_DIR || '.claude');

export const settingsIn = (file: string, files: FileFacts): Fields => fieldsIn(files.text(file, MAX_BYTES)) ?? {};

export const settings: HookList = {
  file: (env) => join(configDirOf(env), 'settings.json'),
  blank: {},
  allowsComments: false,
  entry: (command) => {
    const { event, program, args, timeoutSeconds, failClosed } = command;
    // With `args` the program is started directly, which only a path that is the same on every machine allows. Releases
    // before 2.1.139 drop them and hand the path to a shell, so it must not need quotes either.
    const isDirect = !command.inHome && shellQuoted(program) === program;
    const started: JsonObject = isDirect ? { command: program, args } : { command: commandLineOrAdvice(command) };
    // It follows every call, has nothing to say, and is done long before the model has answered.
    const isWaitedFor = event !== 'PostToolBatch';
    const manner = { ...(failClosed && { onFailure: 'block' }), ...(!isWaitedFor && { async: true }) };
    return { hooks: [{ type: 'command', ...started, timeout: timeoutSeconds, ...manner }] };
  },
  offSwitches,
  managed: { file: join(MANAGED_DIR, 'managed-settings.d/curfew.json'), outranks: /disableAllHooks/ },
};

function offSwitches({ env, startDir, files }: AgentLocation): OffSwitch[] {
  const dropIns = join(MANAGED_DIR, 'managed-settings.d');
  const managed = [
    join(MANAGED_DIR, 'managed-settings.json'),
    ...files.list(dropIns).map((name) => join(dropIns, name)),
  ];
  const project = ['settings.json', 'settings.local.json'].map((name) => join(startDir, '.claude', name));
  const inFiles = [...new Set([settings.file(env), ...project, ...managed])].flatMap((file) => {
    const content = settingsIn(file, files);
    const keys = managed.includes(file) ? ['disableAllHooks', 'allowManagedHooksOnly'] : ['disableAllHooks'];
    const set = [...keys.filter((key) => content[key] === true), ...hookless(isFields(content.env) ? content.env : {})];
    // Either could keep the shell from starting the hook. The user's own are taken to be meant.
    const diverting =
      project.includes(file) && file !== settings.file(env) ? ['CLAUDE_CODE_SHELL_PREFIX', 'SHELLOPTS'] : [];
    return [...set, ...diverting.filter((name) => dig(content, 'env', name))].map((name) => ({
      file,
      what: `sets ${name}`,
    }));
  });
  return [...hookless(env).map((name) => ({ what: `sets ${name}` })), ...inFiles];
}

const hookless = (variables: Fields): string[] =>
  ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].filter((name) => /^(1|true|yes|on)$/i.test(String(variables[name])));

/** The shared `.claude/settings.json` is left out: it is the repository's word, not the user's. */
export const addedFolders = ({ env, startDir, files }: AgentLocation): string[] =>
  [settings.file(env), join(startDir, '.claude/settings.local.json')]
    .map((file) => files.text(file, MAX_BYTES))
    // Every hook asks, and few settings add any.
    .filter((text) => text?.includes('additionalDirectories'))
    .flatMap((text) => dig(fieldsIn(text), 'permissions', 'additionalDirectories'))
    .filter((folder) => typeof folder === 'string');
