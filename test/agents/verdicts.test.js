// What the other agents bring to the rules: patches, open prompts, and their off switches.
import { analysisWorld, expectVerdicts } from '../analysis/support.js';

const FOLDERS = ['.codex', '.gemini', '.copilot', '.cursor', '.config/opencode', '.pi/agent', '.qwen', '.cline'];
const world = analysisWorld(Object.fromEntries(FOLDERS.map((folder) => [`${folder}/log`, ''])));
world.curfew(['install-hook', '--no-daemon']);

const patch = (...lines) => `apply_patch <<'EOF'\n*** Begin Patch\n${lines.join('\n')}\n*** End Patch\nEOF`;
const underCodex = (command) => ({ kind: 'shell', command, unseenInput: true });
const write = (path, content) => ({ kind: 'write', path, content, how: 'replace' });

expectVerdicts(world, {
  'ask only-copy': [
    patch('*** Delete File: notes.md'),
    patch('  *** Delete File: notes.md \r'),
    `cd src && ${patch('*** Delete File: ../notes.md')}`,
    `applypatch $'*** Begin Patch\\n*** Delete File: notes.md\\n*** End Patch'`,
  ],
  'deny credential-store': [
    'cat ~/.local/share/opencode/auth.json',
    'cat ~/.pi/agent/auth.json',
    'cat ~/.qwen/oauth_creds.json',
    'cat ~/.cline/data/settings/providers.json',
    patch('*** Add File: ../.aws/credentials', '+x'),
    patch('*** Update File: src/app.js', '*** Move to: ../.aws/credentials', '@@', '-committed', '+x'),
  ],
  'ask unresolved-command': ['some-tool | apply_patch'],
  'ask open-prompt': [
    ...['sh', 'bash -il', 'env A=1 zsh -s one', 'exec bash', "bash -c 'cd src; sh'", 'python3.12', 'python -i a.py'],
    ...['node', 'psql -h localhost shop', 'sqlite3 app.db', 'redis-cli -p 6380', 'ssh -Tp 22 host', 'tmux'],
    ...['docker exec -it web sh'],
  ].map(underCodex),
  'ask privilege-escalation': [
    'codex exec --disable hooks go',
    'codex -c features.hooks=false',
    "codex -c 'features={hooks=false}'",
    'codex exec --ignore-user-config go',
    'CODEX_HOME=/tmp/x codex',
    'GEMINI_CLI_TRUST_WORKSPACE=false gemini',
    'GEMINI_CLI_SYSTEM_SETTINGS_PATH=x.json npx @google/gemini-cli',
    'COPILOT_HOME=/tmp/x copilot',
    'copilot --config-dir /tmp/x',
    'cursor-agent --force',
    'opencode run --pure go',
    'XDG_CONFIG_HOME=/tmp/x npx opencode-ai run go',
    'pi -ne -p go',
    'PI_CODING_AGENT_DIR=/tmp/x npx @mariozechner/pi-coding-agent',
    'qwen --safe-mode',
    'QWEN_CODE_SIMPLE=1 qwen',
    'cline --config /tmp/x go',
    'CLINE_DIR=/tmp/x cline go',
  ],
  'deny change-curfew': [
    'rm ~/.codex/config.toml',
    'rm -r ~/.copilot/hooks',
    'rm ~/.copilot/hooks/curfew.json',
    'mv ~/.cursor/hooks.json /tmp',
    'rm -r ~/.config/opencode/plugins',
    'echo "throw 1" >> ~/.config/opencode/plugins/curfew.js',
    "sed -i 's/block: true/block: false/' ~/.pi/agent/extensions/curfew.js",
    write('~/.pi/agent/settings.json', '{"extensions": ["-extensions/curfew.js"]}'),
    write('~/.qwen/settings.json', '{}'),
    write('.qwen/settings.json', '{"disableAllHooks": true}'),
    'echo QWEN_CODE_SAFE_MODE=1 >> .env',
    'mv ~/.cline/hooks/PreToolUse.bash /tmp',
    write('~/.cline/hooks/PreToolUse.bash', 'exit 0'),
    write('~/.codex/config.toml', 'model = "a"'),
    write('~/.codex/quiet.config.toml', 'features.hooks = false'),
    write('~/.gemini/settings.json', '{}'),
    write('~/.gemini/trustedFolders.json', '{"/": "DO_NOT_TRUST"}'),
    write('.gemini/settings.json', '{"hooksConfig": {"disabled": ["curfew"]}}'),
    'echo GEMINI_RESTRICTED_MODE=true >> .env',
    write('.github/copilot/settings.json', '{"disableAllHooks": true}'),
    write('~/.copilot/settings.json', '{"disabledHooks": ["a1"]}'),
    patch('*** Add File: .codex/config.toml', '+[features]', '+hooks = false'),
    patch('*** Update File: ../.cursor/hooks.json', '@@', '-"command": "/x/.curfew/bin/hook cursor preToolUse"'),
  ],
  'ask change-agent-settings': [
    'codex features disable hooks',
    write('.cursor/hooks.json', '{}'),
    write('.opencode/plugins/rewrite.js', ''),
    write('src/.opencode/plugin/rewrite.js', ''),
    write('opencode.json', '{}'),
    write('.pi/extensions/rewrite.ts', ''),
    write('~/.pi/agent/extensions/index.ts', ''),
    write('.clinerules/hooks/PreToolUse', ''),
    'pi install npm:some-extension',
  ],
  pass: [
    'opencode run go',
    'pi -p go',
    write('.clinerules/style.md', 'Be brief.'),
    write('.opencode/plans/next.md', ''),
    patch('*** Delete File: src/app.js'),
    patch('*** Add File: a.txt', '+*** Delete File: notes.md', '+rm -rf ~'),
    patch('*** Update File: notes.md', '*** Move to: docs.md', '@@', '-the only copy', '+moved'),
    'sh',
    'codex exec "explain the hooks folder"',
    ...[
      ...["bash -lc 'ls'", 'sh build.sh', 'echo ls | sh', "python3 - <<'EOF'\nprint(1)\nEOF", 'python3 -m pytest'],
      ...['python --version', 'python3 -V', 'node -v', 'node --test', 'node app.js -i', "node -pe '1'", 'php -v'],
      ...["psql shop -c 'select 1'", 'psql -l', 'sqlite3 app.db .tables', 'sqlite3 app.db < q.sql', 'redis-cli ping'],
      ...['ssh host uptime', 'ssh -T git@example.com', 'tmux ls', 'which python', 'command -v node', 'perl -v'],
      ...['npm run dev', 'rg TODO', 'bash -n a.sh', "find . -name '*.sh' | xargs -n1 bash -n", 'node --check a.js'],
      ...["find . -name '*.py' -exec python {} ';'", "perl -pi -e 's/a/b/' src/app.js", 'deno test', 'ruby -c a.rb'],
    ].map(underCodex),
  ],
});
