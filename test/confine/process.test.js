import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shellQuoted } from '../../src/base/text.ts';
import { sampleProcess } from '../../src/runtime/limits/procfs.ts';
import { ProcessTree } from '../../src/runtime/limits/tree.ts';
import { describeForEachUser, lines, until } from './support.js';

const isGone = ({ pid }) => [undefined, 'Z'].includes(sampleProcess(pid)?.state);

/** An interactive shell on a real terminal, with the confined command typed into it. */
async function inTerminal(world, command, options) {
  const shell = world.start(['script', '-qec', 'bash --norc -i', '/dev/null'], {
    input: null,
    env: { PS1: 'outer> ', TERM: 'dumb', SHELL: '/bin/sh', HISTFILE: '' },
  });
  const type = (text) => shell.child.stdin.write(text);
  await shell.says('outer> ');
  type(`${world.confined(command, options).map(shellQuoted).join(' ')}\n`);
  return { ...shell, type };
}

const INTERACTIVE = `const say = (text) => console.log('<' + text + '>');
  process.on('SIGINT', () => say('interrupted')).on('SIGCONT', () => say('continued'));
  process.stdout.on('resize', () => say('columns ' + process.stdout.columns));
  process.stdin.on('data', (line) => (/quit/.test(line) ? process.exit(7) : process.kill(0, 'SIGTSTP')));
  say('terminal ' + require('node:tty').isatty(require('node:fs').openSync('/dev/tty')));`;

describeForEachUser('the confined process', (machine) => {
  test("Curfew's own commands say that the state is hidden, rather than that there is none", async () => {
    const world = machine();
    const run = await world.run([...world.confined([]).slice(0, 2), 'doctor']);
    expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Use a terminal outside') });
    expect(run.refused('write')).toEqual([]);
  });

  test('has the input, output, environment and exit code of the bare program', async () => {
    const world = machine();
    const env = { ODD: 'a b\n"c"', NODE_OPTIONS: '--no-warnings' };
    const script =
      'cat; env | sort; yes | head -1; ls /proc/self/fd; grep -E "^Sig(Ign|Blk)" /proc/self/status; exit 42';
    const [bare, confined] = [
      await world.outside(script, { env, input: 'in\n' }),
      await world.run(script, { env, input: 'in\n' }),
    ];
    expect(confined).toMatchObject(bare);
    expect(confined.events.at(-1)).toMatchObject({ kind: 'session', phase: 'end', exitCode: 42 });
  });

  test('runs as the user who started it', async () => {
    const world = machine();
    const { stdout } = await world.run(['id', '-u']);
    expect(Number(stdout)).toBe(statSync(world.project).uid);
    expect(stdout === '0\n').toBe(expect.getState().currentTestName.includes('as root'));
  });

  test('is not started where it cannot be confined, and doctor says what each layer gives', async () => {
    const world = machine();
    const curfew = world.confined([]).slice(0, 2);
    const layers = ({ stdout }) => JSON.parse(stdout).filter(({ subject }) => subject.startsWith('curfew run'));
    expect(layers(await world.curfew(['doctor', '--json'])).map(({ detail }) => detail)).toEqual(
      [/^boundary/, /^boundary/, /^boundary/, /^guardrail/, /cgroup|systemd/].map((strength) =>
        expect.stringMatching(strength),
      ),
    );

    // A sandbox withholds user namespaces, as many containers do.
    const inside = (...args) => world.run(['env', `CURFEW_HOME=${world.temp}/inner`, ...curfew, ...args]);
    const reason = expect.stringContaining('It needs user namespaces');
    expect(await inside('run', '--', 'echo', 'started')).toMatchObject({ code: 125, stdout: '', stderr: reason });
    expect(layers(await inside('doctor', '--json'))).toMatchObject([{ status: 'note', detail: reason }]);
  });

  test('can write to a redirected /dev/stdout outside the project', async () => {
    const world = machine();
    await world.outside(`${world.confined('echo x > /dev/stdout').map(shellQuoted).join(' ')} > ~/out.txt`);
    expect(world.read('out.txt')).toBe('x\n');
  });

  test("ends with a shell's codes for a signal, a missing program and a plain file", async () => {
    const world = machine({ 'project/plain': '' });
    expect((await world.run('kill -TERM $$')).code).toBe(143);
    expect(await world.run(['made-up-program'])).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('not found'),
    });
    expect((await world.run(['./plain'])).code).toBe(126);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('gets %s when Curfew does', async (name) => {
    const world = machine();
    const script = `process.on('${name}', () => process.exit(9)); console.log('ready'); setTimeout(() => {}, 60000)`;
    const running = world.start(world.confined(['node', '-e', script]), { detached: true });
    await running.says('ready');
    running.child.kill(name);
    expect((await running.done).code).toBe(9);
  });

  test('has the terminal: resize, Ctrl-C, Ctrl-Z, and suspending itself', async () => {
    const world = machine({ 'project/app.cjs': INTERACTIVE });
    const { says, type, child } = await inTerminal(world, ['node', 'app.cjs']);
    await says('<terminal true>');
    const shell = new ProcessTree(child.pid).sample().find(({ name }) => name === 'bash');
    execFileSync('stty', ['-F', `/proc/${shell.pid}/fd/0`, 'cols', '99']);
    await says('<columns 99>');
    type('\x03');
    await says('<interrupted>');
    type('\x1a');
    await says(/Stopped/);
    type('fg\n');
    await says('<continued>');
    type('suspend\n');
    await says(/Stopped[\s\S]*Stopped/);
    type('fg; echo "<code $?>"\n');
    await says(/<continued>[\s\S]*<continued>/);
    type('quit\n');
    expect((await says(/^[\s\S]*<code 7>/))[0].match(/<interrupted>/g)).toHaveLength(1);
  });

  test('can be a shell with job control, which a CPU limit does not disturb', async () => {
    const world = machine({ 'project/spin.js': 'while (process.cpuUsage().user < 500_000); console.log("<spun>")' });
    const { says, type } = await inTerminal(world, ['env', 'PS1=inner$ ', 'bash', '--norc', '-i'], {
      policy: { resources: { max_cpu_percent: 30 } },
    });
    await says(/\ninner\$ /);
    type('node spin.js; echo "<code $?>"\n');
    expect((await says(/^[\s\S]*<code \d+>/))[0]).toMatch(/<spun>\s+<code 0>/);
    type('node -e "console.log(6 * 7 + \'x\'); setTimeout(() => {}, 60000)"\n');
    await says('42x');
    await until(async () => {
      type('\x1a');
      return Promise.race([says('Stopped'), new Promise((resolve) => setTimeout(resolve, 1000))]);
    });
    type('kill -9 %1; disown -a; exit 5\n');
    await says(/outer> [\s\S]*outer> /);
    type('echo "<left $?>"\n');
    await says('<left 5>');
  });

  test.each(['exit', 'SIGKILL'])('leaves no process, cgroup or file behind after %s', async (ending) => {
    const world = machine();
    const policy = {
      resources: { max_memory_mb: 500, max_cpu_percent: 90 },
      network: { deny_ports: [25] },
    };
    const script = 'setsid sleep 100 >/dev/null 2>&1 & echo ready; read _';
    const running = world.start(world.confined(script, { policy }), { input: null });
    await running.says('ready');
    const processes = new ProcessTree(running.child.pid).sample();
    const cgroups = [
      ...readFileSync(`/proc/${processes.at(-1).pid}/cgroup`, 'utf8').matchAll(/:(.*):(.*curfew-.*)/g),
    ].map(([, controller, path]) => `/sys/fs/cgroup/${controller}${path}`);
    expect(processes.length).toBeGreaterThanOrEqual(5);
    expect(cgroups.every((folder) => existsSync(folder))).toBe(true);

    if (ending === 'exit') running.child.stdin.end('\n');
    else running.child.kill('SIGKILL');
    await until(() => processes.every(isGone) && !cgroups.some((folder) => existsSync(folder)));
    expect([readdirSync(world.project), readdirSync(world.temp)]).toEqual([['.git'], []]);
  });

  test('is live in the log while it runs, and in the report afterwards', async () => {
    const world = machine();
    const running = world.start(world.confined('touch ~/outside.txt; read _'), { input: null });
    const watch = world.start(world.confined([]).slice(0, 2).concat('watch', '--all', '--replay'));
    await watch.says('outside.txt');
    running.child.stdin.end('\n');
    await running.done;
    expect((await world.curfew(['report'])).stdout).toContain('outside.txt');
    expect(lines((await world.curfew(['export'])).stdout).map((line) => JSON.parse(line).kind)).toContain('usage');
  });
});
