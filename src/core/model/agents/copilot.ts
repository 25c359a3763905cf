import type { Profile } from './profile.js';

export const profile: Profile = {
  name: 'copilot',
  executable: 'copilot',
  gates: ['PreToolUse'],
  folder: '.copilot',
  variable: 'COPILOT_HOME',
  hooks: 'hooks config.json settings.json',
  settings: 'agents mcp-config.json permissions-config.json',
  state: 'config.json',
  notes: 'session-state',
  elsewhere: {
    hooks: '.github/hooks .github/copilot/settings.json .github/copilot/settings.local.json',
    settings: '.vscode/mcp.json .github/mcp.json .github/agents',
  },
  offSwitch: /disableAllHooks["']?\s*:\s*true|"disabledHooks"\s*:\s*\[\s*"/i,
  addsFolder: { flag: '--add-dir', takes: 'one' },
  unguarded: /^--(yolo|allow-all(-tools|-paths)?) /,
  unhooked: /^--config-dir /,
  variables: 'COPILOT_ALLOW_ALL',
  configures: [/^(mcp (add|remove)|config (set|unset|add|remove|\S*Hooks)|plugin install)/, '.copilot/settings.json'],
  login: '.config/github-copilot',
  masks: { commands: 'on-success' },
  loginVariables: (env) => `COPILOT_* ${env.COPILOT_GITHUB_TOKEN ? '' : 'GH_TOKEN GITHUB_TOKEN'}`,
  runsLater: 'skills installed-plugins copilot-instructions.md',
  preferences: /^(model|theme|banner|effortLevel)$/,
  modelHosts: '*.githubcopilot.com',
};
