import type { Profile } from './profile.js';

export const profile: Profile = {
  name: 'claude',
  executable: 'claude',
  gates: ['PreToolUse'],
  folder: '.claude',
  variable: 'CLAUDE_CONFIG_DIR',
  hooks: 'settings.json settings.local.json',
  settings: 'agents hooks .claude.json',
  state: '.claude.json',
  notes: 'plans projects todos tasks teams agent-memory plugins/store',
  elsewhere: { settings: '.mcp.json' },
  managed: ['/etc/claude-code', '/Library/Application Support/ClaudeCode'],
  offSwitch: /(disableAllHooks|allowManagedHooksOnly)["']?\s*[:=]\s*true|CLAUDE_CODE_(SIMPLE|SAFE_MODE)/i,
  addsFolder: { flag: '--add-dir', takes: 'words' },
  unguarded: /^--(allow-)?dangerously-skip-permissions |^--permission-mode bypassPermissions/,
  unhooked: /^--(bare|safe-mode) |^--setting-sources (?!\S*user)|^--settings .*disableAllHooks/,
  variables: 'CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE',
  configures: [/^(mcp (add|remove)|config (set|add|remove)|plugin (install|enable))/, '.claude.json'],
  packageName: 'claude-code',
  homeFile: '.claude.json',
  login: '.claude/.credentials.json',
  masks: { commands: 'on-success', tools: 'always' },
  showsEdits: true,
  loginVariables: (env) =>
    `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_FOUNDRY_API_KEY CLAUDE_CODE_OAUTH_TOKEN
    ${env.CLAUDE_CODE_USE_BEDROCK ? 'AWS_*' : ''}`,
  runsLater: 'plugins skills commands rules output-styles local CLAUDE.md',
  perSession: 'shell-snapshots session-env',
  preferences:
    /^(\$schema|model|theme|language|outputStyle|effortLevel|fastMode|editorMode|verbose|alwaysThinkingEnabled|spinnerTipsEnabled|feedbackSurveyState\..*)$/,
  savedAnswers: /^(permissions\.allow|(en|dis)abledMcpjsonServers|skipDangerousModePermissionPrompt)$/,
  modelHosts: 'api.anthropic.com platform.claude.com',
  modelUrlVariable: 'ANTHROPIC_BASE_URL',
  ownSandbox: {
    files: 'settings.json settings.local.json',
    isOn: (line, settings) =>
      /"sandbox"\s*:\s*\{[\s\S]*?"enabled"\s*:\s*true/.test(settings) && !/"enabled"\s*:\s*false/.test(line),
    offFlag: `--settings '{"sandbox":{"enabled":false}}'`,
  },
};
