import { MODEL_KEYS, type Profile } from './profile.js';

export const profile: Profile = {
  name: 'pi',
  executable: 'pi',
  packageName: 'pi-coding-agent',
  gates: ['tool_call'],
  folder: '.pi/agent',
  projectFolder: '.pi',
  variable: 'PI_CODING_AGENT_DIR',
  hooks: 'extensions settings.json',
  settings: 'models.json',
  notes: 'sessions',
  offSwitch: /"extensions"\s*:\s*\[[^\]]{0,2000}"[-!][^"]{0,500}curfew/,
  unhooked: /^(--no-extensions|-ne) /,
  configures: [/^(install|remove|uninstall) /, '.pi/agent/settings.json'],
  login: '.pi/agent/auth.json',
  masks: { commands: 'always' },
  loginVariables: () => `${MODEL_KEYS} ANTHROPIC_OAUTH_TOKEN OPENCODE_API_KEY KIMI_API_KEY`,
  runsLater: 'skills prompts bin git AGENTS.md SYSTEM.md APPEND_SYSTEM.md',
  preferences: /^(default(Provider|Model|ThinkingLevel)|theme|lastChangelogVersion|hideThinkingBlock|enabledModels)$/,
  modelHosts: 'openrouter.ai',
};
