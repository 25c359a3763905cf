// Installing into, checking and leaving each agent's settings.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { afterEach, describe, expect, test } from 'vitest';
import { appendTable, removeTable } from '../../src/guard/agents/codex/toml-text.ts';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { diskFiles } from '../../src/state/facts/files.ts';
import { makeWorld } from '../support/world.js';

const INSTALL = ['install-hook', '--no-daemon'];
const USERS = {
  '.codex/config.toml': '# mine\r\nmodel = "a"\r\n\r\n[features]\r\nplugins = false',
  '.codex/hooks.json': '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"mine"}]}]}}',
  '.gemini/settings.json': '{\n\t// mine\n\t"ui": { "theme": "dark" }\n}\n',
  '.copilot/config.json': '{}',
  '.config/opencode/opencode.json': '{}',
  '.pi/agent/extensions/mine.js': 'export default () => {};',
  '.qwen/settings.json': '{ "$version": 4 /* mine */ }',
  '.cline/hooks/PreToolUse': '#!/bin/sh\n',
  '.cursor/hooks.json': '{\n  "version": 1,\n  "hooks": {\n    "stop": [{ "command": "mine" }]\n  }\n}\n',
};

describe('install-hook', () => {
  let world;
  afterEach(() => world.remove());
  const text = (path) => readFileSync(join(world.home, path), 'utf8');
  const snapshot = () =>
    readdirSync(world.home, { recursive: true })
      .filter((path) => !path.startsWith('.curfew'))
      .sort()
      .map((path) => [path, statSync(join(world.home, path)).isFile() && text(path)]);
  const trusted = () => parse(text('.codex/config.toml')).hooks.state;
  const keyOf = (position) => `${world.home}/.codex/hooks.json:${position}`;

  test('wires the agents that are present, doctor proves each, and uninstalling leaves no trace', () => {
    world = makeWorld(USERS);
    const before = snapshot();
    const titles = ['Codex', 'Gemini CLI', 'Copilot CLI', 'Cursor', 'OpenCode', 'Pi', 'Qwen Code', 'Cline'];
    expect(world.curfew(INSTALL).stdout.match(/^.*(?=: hooks installed)/gm)).toEqual(titles);
    const installed = snapshot();
    expect(world.curfew(INSTALL).stdout).not.toContain('hooks installed');
    expect(snapshot()).toEqual(installed);

    const doctor = world.curfew(['doctor']);
    expect([doctor.status, doctor.stdout.match(/\w[\w ]*?(?=: Guarded)/g).length]).toEqual([0, 8]);
    expect(JSON.parse(text('.cursor/hooks.json')).hooks.preToolUse).toMatchObject([{ failClosed: true }]);
    expect(world.curfew(['uninstall-hook']).status).toBe(0);
    expect(snapshot()).toEqual(before);
  });

  test.each(['codex', 'gemini', 'copilot', 'cursor', 'qwen'])(
    'the unhook script removes the files made for %s',
    (agent) => {
      world = makeWorld({ [`.${agent}/log`]: '' });
      const before = snapshot();
      world.curfew([...INSTALL, '--agent', agent]);
      expect(spawnSync(join(world.home, '.curfew/bin/unhook'), { env: world.env }).status).toBe(0);
      expect(snapshot()).toEqual(before);
    },
  );

  test("Codex is made to trust Curfew's hooks and no others, and the user's keep their trust as they move", () => {
    world = makeWorld(USERS);
    world.curfew([...INSTALL, '--agent', 'codex']);
    expect(Object.keys(trusted())).toContain(keyOf('pre_tool_use:1:0'));
    expect(Object.keys(trusted())).not.toContain(keyOf('pre_tool_use:0:0'));

    const settings = JSON.parse(text('.codex/hooks.json'));
    settings.hooks.PreToolUse.push({ hooks: [{ type: 'command', command: 'added later' }] });
    world.put({
      '.codex/hooks.json': JSON.stringify(settings),
      '.codex/config.toml': `${text('.codex/config.toml')}[hooks.state."${keyOf('pre_tool_use:2:0')}"]\ntrusted_hash = "later"\n`,
    });
    world.curfew(['uninstall-hook']);
    expect(trusted()).toEqual({ [keyOf('pre_tool_use:1:0')]: { trusted_hash: 'later' } });
  });

  test.each(['model = ', 'hooks = { state = {} }'])(
    'a config.toml of %j is left alone, and Codex is unguarded',
    (config) => {
      world = makeWorld({ '.codex/config.toml': config });
      expect(world.curfew(INSTALL)).toMatchObject({ status: 2, stderr: expect.stringContaining('/hooks') });
      expect(text('.codex/config.toml')).toBe(config);
      expect(world.curfew(['doctor'])).toMatchObject({ status: 1, stdout: expect.not.stringContaining('Guarded:') });
    },
  );

  test('a Codex that cannot list its hooks is not called guarded', () => {
    world = makeWorld({ 'bin/codex': '#!/bin/sh\nexit 2\n' });
    chmodSync(join(world.home, 'bin/codex'), 0o755);
    const env = { PATH: `${world.home}/bin:${world.env.PATH}` };
    world.curfew([...INSTALL, '--agent', 'codex'], { env });
    expect(world.curfew(['doctor'], { env })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('does not say which hooks it runs'),
    });
  });

  test('doctor names the project file that switches an agent off, and only that agent', () => {
    world = makeWorld({ ...USERS, 'project/.codex/config.toml': '[features]\nhooks = false\n' });
    world.curfew(INSTALL);
    const { status, stdout } = world.curfew(['doctor', '--json']);
    expect([status, JSON.parse(stdout).filter((check) => check.status === 'problem')]).toMatchObject([
      1,
      [
        {
          subject: 'Codex',
          detail: expect.stringContaining(`${world.project}/.codex/config.toml sets features.hooks`),
        },
      ],
    ]);
  });
});

test('a TOML table can be added to any file, and removed without a trace', () => {
  const line = fc.constantFrom('', '# note', 'a = 1', '[other]', '  ', '[[list]]');
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, end) => {
      const text = lines.join(end);
      const added = appendTable(appendTable(text, 'x."1"', 'k = 1'), 'x."2"', 'k = 2');
      expect(removeTable(removeTable(added, 'x."1"'), 'x."2"')).toBe(text);
    }),
    { seed: 8 },
  );
});

describe('off switches', () => {
  const OWN = '{"hooks":[{"type":"command","command":"/x/bin/hook codex PreToolUse"}]}';

  test.each([
    ['codex', { '.codex/config.toml': '\uFEFFfeatures.hooks = false' }, {}, 'sets features.hooks to false'],
    ['codex', { '.codex/hooks.json': `{"hooks":{"PreToolUse":[${OWN}]}}` }, {}, 'does not trust'],
    ['codex', { '.codex/hooks.json': '{"version":1}' }, {}, 'has the key "version"'],
    ['codex', { '.codex/hooks.json': '{"hooks":{"Stop":[{"hooks":[{"type":"http"}]}]}}' }, {}, '"http"'],
    ['codex', { '.codex/config.toml': '# hooks = false' }, {}, undefined],
    ['gemini', { 'project/.gemini/settings.json': '{/* x */"hooksConfig":{"enabled":false}}' }, {}, 'enabled'],
    ['gemini', { '.gemini/settings.json': '{"hooksConfig":{"disabled":["curfew"]}}' }, {}, 'lists curfew'],
    ['gemini', { '.gemini/settings.json': '{"hooksConfig":{"disabled":["other"]}}' }, {}, undefined],
    ['gemini', { '.gemini/trustedFolders.json': '{"/":"DO_NOT_TRUST"}' }, {}, 'not trusted'],
    ['gemini', { '.gemini/trustedFolders.json': '{"/":"DO_NOT_TRUST","HOME":"TRUST_FOLDER"}' }, {}, undefined],
    ['gemini', { 'project/.env': 'A=1\nGEMINI_RESTRICTED_MODE="true"' }, {}, 'sets GEMINI_RESTRICTED_MODE'],
    ['gemini', { 'project/.env': 'GEMINI_API_KEY=made-up' }, {}, undefined],
    ['gemini', {}, { GEMINI_CLI_TRUST_WORKSPACE: 'false' }, 'GEMINI_CLI_TRUST_WORKSPACE'],
    ['copilot', { '.copilot/settings.json': '{"disableAllHooks":true}' }, {}, 'disableAllHooks'],
    ['copilot', { 'project/.github/copilot/settings.json': '{"disableAllHooks":true}' }, {}, 'disableAllHooks'],
    ['copilot', { 'project/.claude/settings.json': '{"disableAllHooks":true}' }, {}, 'disableAllHooks'],
    ['copilot', { '.copilot/settings.json': '{"disabledHooks":["a1"]}' }, {}, 'disabledHooks'],
    ['cursor', { '.cursor/hooks.json': '{"hooks":{}}' }, {}, 'has no version'],
    ['opencode', {}, { OPENCODE_PURE: 'true' }, 'OPENCODE_PURE'],
    ['opencode', {}, { OPENCODE_PURE: '0' }, undefined],
    ['pi', { '.pi/agent/settings.json': '{"extensions":["-extensions/curfew.js"]}' }, {}, 'under extensions'],
    ['pi', { '.pi/agent/settings.json': '{"extensions":["!*.js"]}' }, {}, 'lists "!*.js"'],
    ['pi', { '.pi/agent/settings.json': '{"extensions":["!*.js","+./extensions/curfew.js"]}' }, {}, undefined],
    ['pi', { '.pi/agent/settings.json': '{"extensions":["-extensions/other.js", 1]}' }, {}, undefined],
    ['pi', { '.pi/agent/extensions/index.ts': '' }, {}, 'load nothing else'],
    ['pi', { '.pi/agent/extensions/package.json': '{"pi":{"extensions":["a.ts"]}}' }, {}, 'load nothing else'],
    ['pi', { '.pi/agent/extensions/package.json': '{"dependencies":{}}' }, {}, undefined],
    ['pi', { '.pi/agent/extensions/.gitignore': 'node_modules\r\n*.js\r\n' }, {}, 'ignores curfew.js'],
    ['pi', { '.pi/agent/extensions/.gitignore': '*.js\n!curfew.js\n' }, {}, undefined],
    ['qwen', { 'project/.qwen/settings.json': '{"disableAllHooks":true}' }, {}, 'disableAllHooks'],
    ['qwen', { '.qwen/settings.json': '{"tools":{"executionSandbox":{}}}' }, {}, 'executionSandbox'],
    ['qwen', { '.qwen/settings.json': '{"env":{"QWEN_CODE_SIMPLE":"1"}}' }, {}, 'QWEN_CODE_SIMPLE'],
    ['qwen', { '.qwen/.env': 'QWEN_CODE_SAFE_MODE=true' }, {}, 'sets QWEN_CODE_SAFE_MODE'],
    ['qwen', { 'project/.env': '# QWEN_CODE_SAFE_MODE=1' }, {}, undefined],
  ])('%s with %j %j: %s', (agent, files, variables, what) => {
    const world = makeWorld();
    world.put(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace('HOME', world.home)])),
    );
    const where = { env: { ...world.env, ...variables }, startDir: world.project, files: diskFiles() };
    const found = adapterNamed(agent).settings.offSwitches(where);
    world.remove();
    expect(found).toMatchObject(what ? [{ what: expect.stringContaining(what) }] : []);
  });
});
