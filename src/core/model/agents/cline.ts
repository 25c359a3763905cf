import { MODEL_KEYS, type Profile } from './profile.js';

export const profile: Profile = {
  name: 'cline',
  executable: 'cline',
  gates: ['PreToolUse'],
  folder: '.cline',
  variable: 'CLINE_DIR',
  // Another hook or a plugin can change a call that has been judged.
  hooks: 'hooks plugins',
  settings: 'agents data/settings/cline_mcp_settings.json',
  notes: 'data/teams data/workspaces',
  elsewhere: { hooks: '.clinerules/hooks' },
  unguarded: /^(-y|--yolo|-z|--zen) /,
  unhooked: /^--config /,
  configures: [/^(mcp|plugin) (add|install|remove|uninstall)/, '.cline/data/settings/cline_mcp_settings.json'],
  login: '.cline/data/settings/providers.json',
  loginVariables: () => `${MODEL_KEYS} CLINE_API_KEY`,
  runsLater: 'skills rules workflows cron schedules tasks',
  modelHosts: 'api.cline.bot openrouter.ai',
  // Otherwise it hands the session to its background hub, which may be running outside.
  confinedEnv: { CLINE_SESSION_BACKEND_MODE: 'local' },
};
