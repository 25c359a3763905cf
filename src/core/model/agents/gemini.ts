import type { Profile } from './profile.js';

export const profile: Profile = {
  name: 'gemini',
  executable: 'gemini',
  gates: ['BeforeTool'],
  folder: '.gemini',
  variable: 'GEMINI_CLI_HOME',
  holds: true,
  hooks: 'settings.json trustedFolders.json .env',
  settings: 'agents policies extensions',
  notes: 'tmp',
  managed: ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'],
  offSwitch: /hooksConfig[^}]{0,200}("enabled"\s*:\s*false|"disabled"\s*:\s*\[[^\]]{0,2000}curfew)|DO_NOT_TRUST/,
  offInDotenv:
    /(?<!#[ \t]{0,8})\bGEMINI_(RESTRICTED_MODE[ \t"'=:]+true|CLI_TRUST_WORKSPACE[ \t"'=:]+false|CLI_(HOME|\w+_PATH)\b)/,
  addsFolder: { flag: '--include-directories', takes: 'list' },
  unguarded: /^(-y|--yolo) |^--approval-mode yolo/,
  variables:
    'GEMINI_RESTRICTED_MODE GEMINI_CLI_TRUST_WORKSPACE GEMINI_CLI_TRUSTED_FOLDERS_PATH GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH',
  configures: [/^(mcp (add|remove)|hooks (disable|migrate)|extensions (install|link))/, '.gemini/settings.json'],
  anonymousSubagents: {
    tool: 'invoke_agent',
    caveat: "Gemini CLI does not say which calls are a subagent's, so they are listed under main.",
  },
  packageName: 'gemini-cli',
  login: '.gemini/oauth_creds.json',
  masks: { commands: 'always' },
  loginVariables: () => 'GEMINI_API_KEY GOOGLE_API_KEY',
  runsLater: 'skills commands GEMINI.md',
  preferences: /^(ui\..*|model\.name|general\.vimMode|security\.auth\.selectedType)$/,
  modelHosts: 'oauth2.googleapis.com generativelanguage.googleapis.com cloudcode-pa.googleapis.com',
  modelUrlVariable: 'GOOGLE_GEMINI_BASE_URL',
  ownSandbox: {
    files: 'settings.json',
    isOn: (line, settings) =>
      (/ (-s|--sandbox)( |$)/.test(line) || /"sandbox"\s*:\s*(true|")/.test(settings)) &&
      !line.includes('--no-sandbox'),
    offFlag: '--no-sandbox',
  },
};
