import type { Profile } from './profile.js';

export const profile: Profile = {
  name: 'codex',
  executable: 'codex',
  gates: ['PreToolUse'],
  folder: '.codex',
  variable: 'CODEX_HOME',
  hooks: 'hooks.json config.toml',
  hooksNamed: /\.config\.toml$/,
  settings: 'agents rules',
  notes: 'memories plans worktrees',
  managed: ['/etc/codex'],
  offSwitch:
    /\b(codex_)?hooks["']?\s*=\s*false|allow_managed_hooks_only\s*=\s*true|hooks\.state[^[]{0,400}enabled\s*=\s*false/i,
  addsFolder: { flag: '--add-dir', takes: 'one' },
  unguarded: /^--(yolo|dangerously-\S+) |^(-s|--sandbox) danger-full-access/,
  unhooked:
    /^--ignore-user-config |^--disable (codex_)?hooks|^(-c ?|--config )(features\b.*)?\b(codex_)?hooks\b|^-chooks\b/,
  configures: [/^(mcp (add|remove)|features disable)/, '.codex/config.toml'],
  login: '.codex/auth.json',
  masks: { commands: 'always' },
  loginVariables: (_, settings) =>
    ['OPENAI_API_KEY CODEX_API_KEY', ...(settings.match(/(?<=\benv_key\s{0,8}=\s{0,8}["']?)\w+/g) ?? [])].join(' '),
  runsLater: 'skills plugins prompts AGENTS.md AGENTS.override.md',
  perSession: 'shell_snapshots',
  preferences: /^(model|model_reasoning_effort|personality|service_tier|(notice|tui)\..*)$/,
  savedAnswers: /^projects\..*\.trust_level$/,
  modelHosts: 'api.openai.com auth.openai.com chatgpt.com',
  modelUrlVariable: 'OPENAI_BASE_URL',
  ownSandbox: {
    files: 'config.toml',
    isOn: (line, settings) =>
      !/danger-full-access|--dangerously-bypass-approvals-and-sandbox|--yolo/.test(line) &&
      !/^sandbox_mode\s*=\s*.danger-full-access/m.test(settings),
    offFlag: '--sandbox danger-full-access',
  },
};
