// Installing into, checking and leaving the folders of the agents that take a plugin or scripts.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { makeWorld } from '../support/world.js';

let world;
afterEach(() => world.remove());

const install = (agent, env) => world.curfew(['install-hook', '--no-daemon', '--agent', agent], { env });
const doctor = (agent) => world.curfew(['doctor', '--agent', agent]);
const fileOf = (agent) => adapterNamed(agent).settings.file(world.env);

describe.each(['opencode', 'pi', 'cline'])('%s', (agent) => {
  test('doctor notices a changed or missing file, installing mends it, and the unhook script removes it', () => {
    world = makeWorld();
    expect(install(agent).status).toBe(0);
    const file = fileOf(agent);
    const written = readFileSync(file, 'utf8');
    world.put({ [file]: `${written}\n# more` });
    expect(doctor(agent).stdout).toContain(`${file} was changed`);
    rmSync(file);
    expect(doctor(agent).stdout).toContain(`Not guarded: ${file} is missing`);
    expect(install(agent).stdout).toContain('hooks installed');
    expect(readFileSync(file, 'utf8')).toBe(written);

    expect(spawnSync(join(world.home, '.curfew/bin/unhook'), { env: world.env }).status).toBe(0);
    expect(existsSync(dirname(file))).toBe(false);
  });

  test("a file of the user's with the same name is neither replaced nor removed", () => {
    world = makeWorld();
    world.put({ [fileOf(agent)]: 'mine' });
    expect(install(agent)).toMatchObject({ status: 2, stderr: expect.stringContaining('Curfew did not write it') });
    expect(world.curfew(['uninstall-hook']).status).toBe(0);
    expect(readdirSync(dirname(fileOf(agent)))).toHaveLength(1);
    expect(readFileSync(fileOf(agent), 'utf8')).toBe('mine');
  });
});

test.each([
  ['opencode', 'XDG_CONFIG_HOME', 'opencode/plugins/curfew.js'],
  ['pi', 'PI_CODING_AGENT_DIR', 'extensions/curfew.js'],
  ['qwen', 'QWEN_HOME', 'settings.json'],
  ['cline', 'CLINE_DIR', 'hooks/PreToolUse.bash'],
])("%s's folder is moved by %s", (agent, variable, file) => {
  world = makeWorld();
  install(agent, { [variable]: join(world.home, 'moved') });
  expect(existsSync(join(world.home, 'moved', file))).toBe(true);
});

test('a script that became a link, which Cline passes over, is not called guarded', () => {
  world = makeWorld();
  install('cline');
  renameSync(fileOf('cline'), join(world.home, 'dotfile'));
  symlinkSync(join(world.home, 'dotfile'), fileOf('cline'));
  expect(doctor('cline').stdout).toContain('is a symbolic link');
});

describe("in a home folder with an awkward name, Pi's extension", () => {
  /** Runs the installed file under a stand-in for Pi, and gives its answer to a call in a terminal where the user says `answer`. */
  function askAbout(command, answer) {
    const host = `${readFileSync(fileOf('pi'), 'utf8')}
      const handlers = {};
      curfew({ on: (event, handler) => (handlers[event] = handler) });
      const ui = { notify() {}, confirm: async () => ${answer} };
      const context = { cwd: process.cwd(), hasUI: true, ui, sessionManager: { getSessionId: () => 'one' } };
      const call = { toolName: 'bash', toolCallId: 'call-${answer}', input: { command: '${command}' } };
      console.log(JSON.stringify((await handlers.tool_call(call, context)) ?? {}));`;
    const options = { input: host, cwd: world.project, env: world.env, encoding: 'utf8' };
    return JSON.parse(spawnSync(process.execPath, ['--input-type=module'], options).stdout);
  }

  test('puts an ask to the user if the policy says so, and the report has their answer', () => {
    world = makeWorld({ '.curfew/policy.yaml': 'unattended: prompt' }, { homeName: "it's $& a home" });
    install('pi');
    expect(askAbout('sudo id', false)).toEqual({ block: true, reason: 'The user declined this call.' });
    expect(askAbout('sudo id', true)).toEqual({});
    const { agents } = JSON.parse(world.curfew(['report', '--format', 'json']).stdout);
    expect(agents[0].actions.map(({ status }) => status)).toEqual(['rejected', 'asked']);
  });
});
