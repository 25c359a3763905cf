import { MODEL_KEYS, type Profile } from './profile.js';

export const profile: Profile = {
  name: 'opencode',
  executable: 'opencode',
  packageName: 'opencode-ai',
  gates: ['tool.execute.before'],
  folder: '.config/opencode',
  projectFolder: '.opencode',
  variable: 'XDG_CONFIG_HOME',
  holds: true,
  dataFolders: (home, env) =>
    [
      env.XDG_DATA_HOME || `${home}/.local/share`,
      env.XDG_STATE_HOME || `${home}/.local/state`,
      env.XDG_CACHE_HOME || `${home}/.cache`,
    ].map((folder) => `${folder}/opencode`),
  // A plugin runs in the same process as Curfew's, and can change a call that has been judged.
  hooks: 'plugin plugins',
  settings: 'opencode.json opencode.jsonc config.json agent agents tool tools',
  notes: 'plans',
  elsewhere: { settings: 'opencode.json opencode.jsonc' },
  managed: ['/etc/opencode', '/Library/Application Support/opencode'],
  unguarded: /^--(auto|yolo|dangerously-\S+) /,
  unhooked: /^--pure /,
  variables: 'OPENCODE_PURE OPENCODE_PERMISSION OPENCODE_CONFIG OPENCODE_CONFIG_CONTENT OPENCODE_CONFIG_DIR',
  configures: [/^(mcp add|plugin [^-])/, '.config/opencode/opencode.json'],
  login: '.local/share/opencode/auth.json',
  masks: { commands: 'always' },
  loginVariables: (_, settings) =>
    [MODEL_KEYS, 'OPENCODE_API_KEY', ...(settings.match(/(?<="apiKey"\s{0,8}:\s{0,8}"\{env:)\w+/g) ?? [])].join(' '),
  runsLater: 'skill skills command commands AGENTS.md package.json node_modules',
  preferences: /^(\$schema|model|small_model|theme|autoupdate)$/,
  modelHosts: 'opencode.ai models.dev openrouter.ai',
};
