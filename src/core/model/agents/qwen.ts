import { profile as gemini } from './gemini.js';
import { MODEL_KEYS, type Profile } from './profile.js';

/** Qwen Code began as a copy of Gemini CLI, and has kept some of its flags. */
export const profile: Profile = {
  name: 'qwen',
  executable: 'qwen',
  packageName: 'qwen-code',
  gates: ['PreToolUse'],
  folder: '.qwen',
  variable: 'QWEN_HOME',
  hooks: 'settings.json .env',
  settings: 'agents trustedFolders.json',
  notes: 'tmp projects todos plans memories',
  managed: ['/etc/qwen-code', '/Library/Application Support/QwenCode'],
  offSwitch: /disableAllHooks["']?\s*:\s*true|"executionSandbox"|QWEN_CODE_(SIMPLE|SAFE_MODE)/,
  offInDotenv: /(?<!#[ \t]{0,8})\bQWEN_CODE_(SIMPLE|SAFE_MODE)[ \t"'=:]+(1|true|yes|on)\b/i,
  unguarded: gemini.unguarded,
  addsFolder: gemini.addsFolder,
  unhooked: /^--(bare|safe-mode) /,
  variables: 'QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE QWEN_CODE_SYSTEM_SETTINGS_PATH QWEN_CODE_SYSTEM_DEFAULTS_PATH',
  configures: [/^(mcp (add|remove)|extensions (install|link))/, '.qwen/settings.json'],
  login: '.qwen/oauth_creds.json',
  masks: { commands: 'on-success' },
  loginVariables: (_, settings) =>
    [MODEL_KEYS, ...(settings.match(/(?<="envKey"\s{0,8}:\s{0,8}")\w+/g) ?? [])].join(' '),
  runsLater: 'extensions skills commands updates QWEN.md',
  preferences: /^(\$version|ui\..*|model\.name|general\.(vimMode|language)|security\.auth\.selectedType)$/,
  modelHosts: `chat.qwen.ai dashscope.aliyuncs.com *.dashscope.aliyuncs.com dashscope-intl.aliyuncs.com
    dashscope-us.aliyuncs.com`,
  modelUrlVariable: 'OPENAI_BASE_URL',
  ownSandbox: gemini.ownSandbox,
};
