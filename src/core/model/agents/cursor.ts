import type { Profile } from './profile.js';

export const profile: Profile = {
  name: 'cursor',
  executable: 'cursor-agent',
  gates: ['preToolUse'],
  folder: '.cursor',
  hooks: 'hooks.json',
  settings: 'agents hooks mcp.json cli.json cli-config.json',
  notes: 'plans projects worktrees',
  managed: ['/etc/cursor', '/Library/Application Support/Cursor'],
  unguarded: /^(-f|--force|--yolo) /,
  variables: 'CURSOR_CONFIG_DIR',
  anonymousSubagents: {
    tool: 'Task',
    caveat: "Cursor does not tie a subagent's calls to its parent, so they may be listed as a session of their own.",
  },
  login: '.config/cursor',
  loginVariables: () => 'CURSOR_API_KEY',
  runsLater: 'skills commands rules plugins extensions',
  modelHosts: '*.cursor.sh',
  ownSandbox: { files: '', isOn: (line) => !/--sandbox[ =]disabled/.test(line), offFlag: '--sandbox disabled' },
};
