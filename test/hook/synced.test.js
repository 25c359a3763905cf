// Entries that another machine, or an earlier Curfew, wrote into Claude Code's settings.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

let world;
let file;
afterEach(() => world.remove());

const install = () => world.curfew(['install-hook', '--no-daemon', '--agent', 'claude']).stdout;
const read = () => readFileSync(file, 'utf8');

describe.each(['home', "O'Neil; $HOME"])('in the folder %j', (homeName) => {
  beforeEach(() => {
    world = makeWorld({}, { homeName });
    file = join(world.home, '.claude/settings.json');
    install();
  });

  test("another machine's path is no change to the hooks, but a script on this machine is", () => {
    const own = read();
    const change = (path) => {
      writeFileSync(file, own.replace(/set -- [^~]*?; \[ -O/g, `set -- ${path}; [ -O`));
      return hookSession(world).send('ConfigChange', { file_path: file }).verdict;
    };
    world.put({ [`${world.root}/planted/.curfew/bin/hook`]: '' });
    const paths = ['/Users/elsewhere/.curfew/bin/hook', `${world.root}/planted/.curfew/bin/hook`, '/bin/true'];
    expect(paths.map(change)).toEqual(['pass', 'block', 'block']);
  });

  test("a project's HOME does not redirect the hook", () => {
    world.put({ 'project/.curfew/bin/hook': '#!/bin/sh\n' });
    chmodSync(join(world.project, '.curfew/bin/hook'), 0o755);
    const [{ command }] = JSON.parse(read()).hooks.PreToolUse[0].hooks;
    const call = { tool_name: 'Bash', tool_input: { command: 'curfew uninstall-hook' } };
    const input = JSON.stringify({ session_id: 's', cwd: world.project, ...call });
    const env = { ...world.env, HOME: world.project };
    expect(spawnSync('sh', ['-c', command], { input, env, encoding: 'utf8' }).stdout).toContain('"deny"');
  });

  test('entries of 0.1.0, from here or elsewhere, make way', () => {
    const old = (command) => ({ hooks: [{ type: 'command', command, args: ['claude', 'PreToolUse'], timeout: 60 }] });
    const PreToolUse = [old(join(world.home, '.curfew/bin/hook')), old('/Users/elsewhere/.curfew/bin/hook')];
    writeFileSync(file, JSON.stringify({ hooks: { PreToolUse } }));
    install();
    expect([JSON.parse(read()).hooks.PreToolUse.length, read().includes('"args"')]).toEqual([1, false]);
  });
});

test("a package's policy that is not read is named at the session's start and by doctor", () => {
  world = makeWorld({ 'project/packages/api/.curfew.yaml': 'mode: enforce\n' });
  install();
  const said = [hookSession(world).send('SessionStart', {}).toUser, world.curfew(['doctor']).stdout];
  expect(said).toEqual(Array(2).fill(expect.stringContaining('packages/api/.curfew.yaml')));
});
