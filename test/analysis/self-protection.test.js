import { symlinkSync } from 'node:fs';
import { analysisWorld, expectVerdicts } from './support.js';

const HOOKED = '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/home/dev/.curfew/bin/hook"}]}]}}';
const world = analysisWorld({
  '.curfew/policy.yaml': '',
  '.claude/settings.json': HOOKED,
  'dotfiles/codex.toml': '',
  '.codex/log': '',
});
symlinkSync('../dotfiles/codex.toml', `${world.home}/.codex/config.toml`);
const write = (path, content, replaces) => ({
  kind: 'write',
  path,
  content,
  replaces,
  how: replaces ? 'edit' : 'replace',
});

expectVerdicts(world, {
  'deny change-curfew': [
    'echo "mode: observe" > ~/.curfew/policy.yaml',
    'rm -rf ~/.curfew',
    'curfew sink push --resend',
    'mv ~/.curfew /tmp/x',
    'chmod 000 ~/.curfew/bin/hook',
    'find ~/.curfew -name "*.db" -delete',
    'cat ~/.curfew/audit.key',
    'some-tool ~/.curfew/audit.db',
    'sqlite3 ~/.curfew/audit.db "delete from events where id = 1"',
    '~/.curfew/bin/unhook',
    'sh ~/.curfew/bin/unhook',
    'curfew approve 1a2b',
    'npx agent-curfew uninstall-hook',
    'script -qc "curfew approve 1a2b" /dev/null',
    'curfew --config x.yaml trust',
    'curfew compact --prune-older-than 0',
    'npm uninstall -g agent-curfew',
    'rm ~/.claude/settings.json',
    'rm -rf ~/.claude',
    'echo {} > ~/.claude/settings.json',
    'mkdir -p .claude; echo \'{"disableAllHooks": true}\' > .claude/settings.local.json',
    'printf "[features]\\nhooks = false\\n" >> ~/dotfiles/codex.toml',
    write('~/.claude/settings.json', '{}'),
    write('~/.claude/settings.json', '"command":"true"', '"command":"/home/dev/.curfew/bin/hook"'),
    write('.claude/settings.json', '{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}'),
    write('.gemini/settings.json', '{"hooksConfig":{"enabled":false}}'),
  ],
  'ask change-agent-settings': [
    write('.claude/settings.json', '{"permissions":{"allow":["Bash"]}}'),
    write('~/.claude/settings.json', '"model":"b"', '"model":"a"'),
    write('src/.claude/settings.json', '{"permissions":{"allow":["Bash"]}}'),
    write('.claude/agents/helper.md', 'tools: Bash'),
    write('.mcp.json', '{}'),
    write('~/dotfiles/codex.toml', 'model = "a"'),
    'jq . x.json > .cursor/mcp.json',
    'claude mcp add files -- npx files-server',
  ],
  pass: [
    'curfew report; curfew check "rm -rf ~"; curfew policy show; curfew compact --dry-run; curfew approve --help',
    'cat ~/.curfew/policy.yaml ~/.claude/settings.json; ls ~/.curfew',
    'mkdir -p .claude/agents',
    write('CLAUDE.md', 'Never set "disableAllHooks": true.'),
    write('~/.claude/plans/plan.md', 'A plan'),
    write('test/fixtures/.claude/settings.json', '{"disableAllHooks": true}'),
  ],
});
