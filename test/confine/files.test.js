import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asGrandchild, attempts, describeForEachUser, lines, serve } from './support.js';

describeForEachUser('files', (machine) => {
  test('with no policy, the project, temp and caches are writable and the rest is not', async () => {
    const world = machine({ 'notes.txt': 'mine', '.claude/todo': '', '.bashrc': '' });
    const run = await world.run(
      attempts({
        project: 'mkdir -p src/a && echo x > src/a/file && mv src/a/file moved && ln -s moved link && rm link',
        temp: 'rm "$(mktemp)"',
        cache: 'echo x > ~/.cache/file && echo x > ~/.npm/file',
        state: 'echo x > ~/.claude/todo',
        reading: 'cat ~/notes.txt /etc/passwd',
        existingFolder: 'mkdir -p ~ /usr/bin',
        overwrite: 'echo x > ~/notes.txt',
        remove: 'rm -f ~/notes.txt',
        chmod: 'chmod 777 ~/notes.txt',
        move: 'mv ~/notes.txt .',
        hardLink: 'ln ~/notes.txt linked',
        throughLink: 'ln -s ~/.bashrc rc && echo x >> rc',
        throughProc: 'echo x > /proc/self/cwd/../new.txt',
      }),
      { policy: { run: { readable: ['~/notes.txt', '~/.bashrc'] } } },
    );
    expect(lines(run.stdout)).toEqual(['project', 'temp', 'cache', 'reading', 'existingFolder']);
    expect(world.read('notes.txt')).toBe('mine');
    expect(run.passed('write')).toContain(join(world.project, 'src/a/file'));
    expect(run.refused('write')).toEqual(
      ['.claude/todo', 'notes.txt', '.bashrc', 'new.txt'].map((name) => join(world.home, name)),
    );
    expect(run.refused('delete')).toEqual([join(world.home, 'notes.txt')]);
  });

  test('the log calls deleted only what was', async () => {
    const world = machine({ 'project/full/kept': '' });
    const run = await world.run('touch a a; rm a; touch a .git/x; rm .git/x; rmdir full; mv a b');
    const changes = run.events.filter(({ act }) => act === 'write' || act === 'delete');
    expect(changes.map(({ act, target }) => `${act} ${target.slice(world.project.length)}`)).toEqual([
      'write /a',
      'delete /a',
      'write /a',
      'write /.git/',
      'delete /a',
      'write /b',
    ]);
  });

  test("a grandchild's write outside the project fails, is logged and is explained", async () => {
    const world = machine();
    const run = await world.run(asGrandchild('echo x > ~/outside.txt'));
    expect(run.code).not.toBe(0);
    expect(world.has('outside.txt')).toBe(false);
    expect(run.refused('write')).toEqual([join(world.home, 'outside.txt')]);
    expect(run.stderr).toContain('run.writable');
  });

  test("a grandchild's read of a denied file fails, and is logged unless reads are not", async () => {
    const world = machine({ 'project/private/plan.txt': 'made-up plan', 'project/a/.env': 'made-up plan' });
    const filesystem = { deny_paths: [join(world.project, 'private'), '**/.env'] };
    for (const log_reads of [false, true]) {
      const run = await world.run(asGrandchild('cat private/plan.txt a/.env'), {
        policy: { filesystem, run: { log_reads } },
      });
      expect(run.code).toBe(1);
      expect(run.stdout).toBe('');
      const denied = ['private/plan.txt', 'a/.env'].map((path) => join(world.project, path));
      expect(run.refused('read')).toEqual(log_reads ? denied : []);
    }
  });

  test.each(['**/.env', '~/project/.env'])('a denial of %s covers a file that the user makes later', async (path) => {
    const world = machine();
    const policy = { filesystem: { deny_paths: [path] } };
    const running = world.start(world.confined('echo ready; read _; cat < .env', { policy }), { input: null });
    await running.says('ready');
    world.put({ 'project/.env': 'made-up' });
    running.child.stdin.end('\n');
    expect(await running.done).toMatchObject({ stdout: 'ready\n', stderr: expect.stringContaining('guardrail') });
    expect(world.events().filter(({ refused }) => refused)).toMatchObject([{ act: 'read' }]);
  });

  test('what is denied cannot be uncovered by moving it, and its neighbours can still be renamed', async () => {
    const world = machine({ 'project/a/b/secret.txt': 'made-up', 'project/a/b/other.txt': '' });
    const rename = (from, to) => `node -e "fs.renameSync('${from}', '${to}')"`;
    const run = await world.run(
      attempts({
        file: rename('a/b/secret.txt', 'x'),
        folder: rename('a', 'x'),
        neighbour: rename('a/b/other.txt', 'x'),
      }),
      { policy: { filesystem: { deny_paths: [join(world.project, 'a/b/secret.txt')] } } },
    );
    expect(lines(run.stdout)).toEqual(['neighbour']);
  });

  test('write lists cover globs, and names that do not exist yet', async () => {
    const world = machine({ 'project/migrations/1.sql': 'one', 'project/src/a.js': '' });
    const run = await world.run(
      attempts({
        read: 'cat migrations/1.sql',
        source: 'echo x > src/a.js',
        change: 'echo x > migrations/1.sql',
        add: 'echo x > migrations/2.sql',
        glob: 'echo x > src/new.lock',
        renamed: 'mv src/a.js src/a.lock',
      }),
      { policy: { filesystem: { write: { deny_paths: ['migrations/**', '**/*.lock'] } } } },
    );
    expect(lines(run.stdout)).toEqual(['read', 'source']);
    expect(run.stderr).toContain('**/*.lock is a guardrail');
  });

  test('a policy with /etc denied and a short allow list still runs git, node and curl', async () => {
    const world = machine({ 'notes.txt': 'mine', 'project/a.txt': '' });
    const { port } = await serve();
    const run = await world.run(
      attempts({
        git: 'git add . && git commit -m first',
        node: "node -e \"os.userInfo(); fs.writeFileSync(os.tmpdir() + '/x', '')\"",
        curl: `curl -sSf http://localhost:${port}`,
        etc: 'ls /etc',
        etcFile: 'cat /etc/profile',
        unlisted: 'cat ~/notes.txt',
        unlistedFolder: 'ls /var/lib',
        root: 'mkdir /made-up',
      }),
      {
        policy: {
          filesystem: { allow_paths: [world.project, world.temp], deny_paths: ['/etc', '/var/log', '/root'] },
          network: {
            allow_hosts: ['localhost', '127.0.0.1', '*.example.com:443'],
            deny_hosts: ['0.0.0.0', '192.168.1.0/24'],
          },
          commands: { deny_patterns: ['touch forbidden'] },
          resources: { max_cpu_percent: 80, max_memory_mb: 2048, max_disk_gb: 10, max_processes: 512 },
        },
      },
    );
    expect(lines(run.stdout), run.stderr).toEqual(['git', 'node', 'curl']);
  });

  test('execute lists hold for denied programs and for everything unlisted', async () => {
    const script = '#!/bin/sh\n';
    const world = machine({ 'project/bin/listed': script, 'project/unlisted': script });
    for (const path of ['bin/listed', 'unlisted']) chmodSync(join(world.project, path), 0o755);
    const run = await world.run(
      attempts({
        system: 'ls',
        listed: 'bin/listed',
        unlisted: './unlisted',
        denied: 'uname',
        readable: 'cat /usr/bin/uname',
      }),
      {
        policy: {
          filesystem: { execute: { allow_paths: [join(world.project, 'bin')], deny_paths: ['/usr/bin/uname'] } },
        },
      },
    );
    expect(lines(run.stdout)).toEqual(['system', 'listed', 'readable']);
    expect(run.refused('exec')).toEqual([join(world.project, 'unlisted'), '/usr/bin/uname']);
  });

  test("an untrusted project's policy opens nothing", async () => {
    const world = machine({ 'notes.txt': 'mine', '.aws/credentials': 'made-up' });
    const policy = { filesystem: { allow_paths: [world.home] }, run: { credentials: ['aws'], writable: [world.home] } };
    world.put({ 'project/.curfew.yaml': JSON.stringify(policy) });
    const run = await world.run(
      attempts({
        project: 'touch a',
        home: 'touch ~/notes.txt',
        aws: 'cat < ~/.aws/credentials',
        policy: 'tee .curfew.yaml',
      }),
    );
    expect(lines(run.stdout)).toEqual(['project']);
  });

  test('run.writable opens one more folder', async () => {
    const world = machine({ 'other/a.txt': '' });
    const run = await world.run('touch ~/other/b.txt here', {
      policy: { run: { writable: [join(world.home, 'other')] } },
    });
    expect(run.code).toBe(0);
  });

  test("agents' hook settings cannot be changed, made, or swapped in", async () => {
    const world = machine({
      '.claude/settings.json': '{}',
      'dotfiles/hooks.json': '{}',
      'project/.gemini/settings.json': '{}',
    });
    mkdirSync(join(world.home, '.codex'));
    symlinkSync('../dotfiles/hooks.json', join(world.home, '.codex/hooks.json'));
    const write = (path) => `node -e "fs.writeFileSync('${path}', 'x')"`;
    const call = (code) => `node -e "fs.${code}"`;
    const run = await world.run(
      attempts({
        user: write('../.claude/settings.json'),
        replace: `touch ~/.claude/new && ${call("renameSync('../.claude/new', '../.claude/settings.json')")}`,
        link: call("unlinkSync('../.codex/hooks.json')"),
        project: write('.gemini/settings.json'),
        moveAway: call("renameSync('.gemini', 'elsewhere')"),
        swapIn: `mkdir ready && touch ready/settings.json && ${call("renameSync('ready', '.claude')")}`,
        linkIn: call("symlinkSync('ready', '.claude')"),
        notes: 'mkdir .claude && touch .claude/notes.md',
        make: write('.claude/settings.local.json'),
        oddName: `ln -s .claude "$(printf '\\377')" && cd "$(printf '\\377')" && ${write('settings.json')}`,
        hardLink: 'ln .gemini/settings.json second',
      }),
      { policy: { run: { credentials: ['claude', 'codex'] } } },
    );
    expect(lines(run.stdout)).toEqual(['notes']);
  });

  test("Curfew's code, state and log file are out of reach", async () => {
    const world = machine({ '.curfew/policy.yaml': '' });
    await world.run('true');
    const run = await world.run(
      attempts({
        running: 'true',
        key: 'cat < ~/.curfew/audit.chain.key',
        log: 'echo > ~/.curfew/audit.db',
        list: 'ls ~/.curfew',
        logFile: `echo > ${world.root}/run.jsonl`,
        code: `echo >> ${world.package}/dist/run-hooks.cjs`,
        viaInit: 'cat < /proc/1/root$HOME/.curfew/audit.chain.key',
      }),
    );
    expect(run.stdout).toBe('running\n');
    expect(world.has('.curfew/audit.chain.key')).toBe(true);
    expect((await world.curfew(['verify'])).code).toBe(0);
  });

  test('it will not start in a folder that the policy denies, or log through a symlink', async () => {
    const world = machine({ 'notes.txt': 'mine' });
    symlinkSync('../notes.txt', join(world.project, 'log'));
    expect((await world.curfew(['run', '--log', 'log', '--', 'true'])).stderr).toContain('it is a symlink');
    const run = await world.run('true', { policy: { filesystem: { deny_paths: [world.project] } } });
    expect(run).toMatchObject({ code: 125, stderr: expect.stringContaining('which the policy denies') });
  });

  test('observe mode has working devices and its own /proc, which git needs', async () => {
    const script = 'echo > /dev/null; head -c 1 /dev/urandom | wc -c; git status -s; cat /proc/$$/comm';
    const run = await machine().run(`set -e; ${script}`, { policy: { mode: 'observe' } });
    expect(run).toMatchObject({ code: 0, stdout: '1\nsh\n' });
  });

  test('observe mode records what it would refuse, and lets it happen', async () => {
    const world = machine();
    const run = await world.run('touch ~/outside.txt && uname', {
      policy: { mode: 'observe', commands: { deny_patterns: ['uname'] } },
    });
    expect(run.code).toBe(0);
    expect(world.has('outside.txt')).toBe(true);
    expect(run.events.filter(({ findings }) => findings)).toMatchObject([
      { act: 'write', refused: false },
      { act: 'exec', refused: false },
    ]);
  });
});
