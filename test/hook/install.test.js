import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { claude } from '../../src/guard/agents/claude/index.ts';
import { entriesFor } from '../../src/runtime/install/hook-list.ts';
import { containersIn, withHooks, withoutHooks } from '../../src/runtime/install/settings-file.ts';
import { unhookedEvents } from '../../src/state/installation/entries.ts';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

let world;
let file;
beforeEach(() => {
  world = makeWorld();
  file = join(world.home, '.claude/settings.json');
});
afterEach(() => world.remove());

const read = () => readFileSync(file, 'utf8');
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
const SETTINGS = { model: 'opus', hooks: { PreToolUse: [THEIRS], SessionEnd: [] }, env: { A: 'é' } };

describe('install-hook and uninstall-hook', () => {
  test('only the pre-tool hook fails closed, and the state folder is private', () => {
    expect(world.curfew(['install-hook']).status).toBe(0);
    const closed = Object.entries(JSON.parse(read()).hooks).filter(
      ([, [entry]]) => entry.hooks[0].onFailure === 'block',
    );
    expect(closed.map(([event]) => event)).toEqual(['PreToolUse']);
    expect(statSync(join(world.home, '.curfew')).mode & 0o777).toBe(0o700);
    world.curfew(['uninstall-hook']);
    expect(existsSync(file)).toBe(false);
  });

  test.each([
    ['two spaces', `${JSON.stringify(SETTINGS, null, 2)}\n`],
    ['tabs, CRLF and a BOM', `\uFEFF${JSON.stringify(SETTINGS, null, '\t').replaceAll('\n', '\r\n')}`],
    ['one line', JSON.stringify(SETTINGS)],
    ['lists kept on one line', '{\n    "permissions": { "allow": ["Read",  "Edit"] }\n}\n'],
    ['an empty object', '{}'],
  ])('a file with %s is repeatable to install into, and comes back byte for byte', (_, text) => {
    world.put({ '.claude/settings.json': text });
    world.curfew(['install-hook']);
    const installed = read();
    expect(JSON.parse(installed.trim()).hooks.ConfigChange).toHaveLength(1);
    expect(/(?<!\r)\n/.test(installed) && text.includes('\r\n')).toBe(false);
    expect(world.curfew(['install-hook']).stdout).toContain('already in place');
    expect(read()).toBe(installed);
    world.curfew(['uninstall-hook']);
    expect(read()).toBe(text);
  });

  test.each([
    ['{\n  "a": 1,\n  "b" 2\n}', 'line 3, column 7: colon expected'],
    ['{\n  // note\n}', 'line 2'],
    ['[]', 'must hold a JSON object'],
    ['{"hooks": {"PreToolUse": {}}}', '"hooks.PreToolUse" must be a list'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  ])('%j is left untouched, with the cause', (text, cause) => {
    world.put({ '.claude/settings.json': text });
    const { status, stderr } = world.curfew(['install-hook']);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(readFileSync(file)).toEqual(Buffer.from(text));
  });

  test('a symlink and the mode are kept', () => {
    world.put({ 'dotfiles/claude.json': '{}' });
    chmodSync(join(world.home, 'dotfiles/claude.json'), 0o640);
    mkdirSync(join(world.home, '.claude'));
    symlinkSync('../dotfiles/claude.json', file);
    world.curfew(['install-hook']);
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
    expect(statSync(file).mode & 0o777).toBe(0o640);
    expect(read()).toContain('PreToolUse');
  });

  test('CLAUDE_CONFIG_DIR is honoured, and remembered for uninstalling', () => {
    world.curfew(['install-hook'], { env: { CLAUDE_CONFIG_DIR: join(world.home, 'work') } });
    expect([existsSync(file), existsSync(join(world.home, 'work/settings.json'))]).toEqual([false, true]);
    expect(world.curfew(['uninstall-hook']).stdout).toContain('work/settings.json');
  });

  test('what the user added meanwhile stays', () => {
    world.curfew(['install-hook']);
    const settings = JSON.parse(read());
    settings.hooks.PreToolUse[0].hooks.push(THEIRS.hooks[0]);
    writeFileSync(file, JSON.stringify({ ...settings, model: 'opus' }));
    world.curfew(['uninstall-hook']);
    expect(JSON.parse(read())).toEqual({ hooks: { PreToolUse: [{ hooks: THEIRS.hooks }] }, model: 'opus' });
  });

  test('observe mode registers hooks that fail open, and a change of mode is noticed', () => {
    world.put({ '.curfew/policy.yaml': 'mode: observe' });
    world.curfew(['install-hook']);
    expect(read()).not.toContain('onFailure');
    world.put({ '.curfew/policy.yaml': 'mode: enforce' });
    expect(hookSession(world).send('SessionStart').toUser).toContain('registered to fail open');
    expect(world.curfew(['doctor']).status).toBe(1);
    world.curfew(['install-hook']);
    expect(JSON.parse(read()).hooks.PreToolUse).toMatchObject([{ hooks: [{ onFailure: 'block' }] }]);
  });

  test('the state folder and policy file are pinned', () => {
    world.put({ 'team.yaml': 'commands: { deny_patterns: [make] }', 'loose.yaml': 'mode: observe' });
    world.curfew(['install-hook', '--config', '../team.yaml']);
    world.curfew(['install-hook']);
    const env = { CURFEW_HOME: join(world.home, 'elsewhere'), CURFEW_CONFIG: join(world.home, 'loose.yaml') };
    const session = hookSession(world, { installed: true, env });
    expect(session.bash('make').verdict).toBe('deny');
    expect(session.events('call')).toHaveLength(1);
  });
});

test('any settings get working hooks, and lose them without a trace', () => {
  const entries = entriesFor(claude.settings, { adapter: claude, shim: '/state/bin/hook', failClosed: true });
  const hooks = fc.dictionary(
    fc.constantFrom('PreToolUse', 'Stop', 'SessionEnd'),
    fc.array(fc.constant(THEIRS), { maxLength: 2 }),
  );
  const settings = fc.record({ before: fc.jsonValue(), hooks, after: fc.jsonValue() }, { requiredKeys: [] });
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n'), (value, indent, lineEnd) => {
      const text = JSON.stringify(value, null, indent).replaceAll('\n', lineEnd);
      const installed = withHooks(text, { entries });
      expect(unhookedEvents(JSON.parse(installed), entries, '/state/bin/hook')).toEqual([]);
      expect(withoutHooks(installed, '/state/bin/hook', containersIn(text))).toBe(text);
    }),
    { seed: 2, numRuns: 60 },
  );
});

describe('a change of settings during a session', () => {
  const change = (path, text) => {
    if (text !== undefined) world.put({ [path]: text });
    return hookSession(world).send('ConfigChange', { file_path: join(world.home, path) });
  };
  const edited = (edit) => {
    const settings = JSON.parse(read());
    edit(settings);
    return JSON.stringify(settings);
  };
  beforeEach(() => world.curfew(['install-hook']));

  test('is blocked if it ends or narrows the hooks', () => {
    for (const text of [
      edited((settings) => delete settings.hooks),
      edited((settings) => Object.assign(settings.hooks.PreToolUse[0], { matcher: 'Read' })),
      edited((settings) => Object.assign(settings.hooks.PreToolUse[0].hooks[0], { async: true })),
      edited((settings) => Object.assign(settings, { disableAllHooks: true })),
      '{',
    ])
      expect(change('.claude/settings.json', text).verdict, text).toBe('block');
    expect(change('project/.claude/settings.local.json', '{"disableAllHooks": true}').reason).toContain(
      'disableAllHooks',
    );
    expect(hookSession(world).events('notice')).toHaveLength(6);
  });

  test("passes if it is harmless, or the user's own uninstall", () => {
    expect(
      change(
        '.claude/settings.json',
        edited((settings) => settings.hooks.PreToolUse.unshift(THEIRS)),
      ).stdout,
    ).toBe('');
    expect(change('project/.claude/settings.json', '{"disableAllHooks": false}').stdout).toBe('');
    world.curfew(['uninstall-hook']);
    expect(change('.claude/settings.json').stdout).toBe('');
  });
});

describe('doctor', () => {
  test('fails before the install and passes after it, leaving no session behind', () => {
    mkdirSync(join(world.home, '.claude'));
    expect(world.curfew(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('curfew install-hook'),
    });
    world.curfew(['install-hook']);
    expect(world.curfew(['doctor'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('refused a test call'),
    });
    expect(hookSession(world, { id: 'curfew-doctor' }).events()).toEqual([]);
  });

  test.each([
    [
      'project/.claude/settings.json',
      '{"disableAllHooks": true}',
      'project/.claude/settings.json sets disableAllHooks',
    ],
    ['.curfew/bin/hook', '#!/bin/sh\n', 'did not refuse a test call'],
    ['.curfew/policy.yaml', 'mdoe: observe', 'mdoe'],
    ['.claude/settings.json', '{"a":', 'line 1'],
  ])('names what is wrong with %s', (path, text, cause) => {
    world.curfew(['install-hook']);
    world.put({ [path]: text });
    expect(world.curfew(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
  });
});
