import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attempts, describeForEachUser, lines, serve, until } from './support.js';

const read = (path) => `cat < ~/${path}`;

/** Real git behind a password, as a CGI program. */
const gitServer = (root, login) =>
  serve(undefined, (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const advertises = request.method === 'GET';
    const args = [
      '-c',
      'safe.directory=*',
      'receive-pack',
      '--stateless-rpc',
      ...(advertises ? ['--advertise-refs'] : []),
    ];
    const git = spawn('git', [...args, root], { env: { PATH: process.env.PATH } });
    response.setHeader('content-type', `application/x-git-receive-pack-${advertises ? 'advertisement' : 'result'}`);
    if (advertises) response.write('001f# service=git-receive-pack\n0000');
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });

describeForEachUser('credentials', (machine) => {
  test('stores are hidden until granted, one at a time', async () => {
    const stores = {
      aws: '.aws/credentials',
      gh: '.config/gh/hosts.yml',
      key: '.ssh/id_ed25519',
      claude: '.claude/.credentials.json',
    };
    const files = { ...stores, publicKey: '.ssh/id_ed25519.pub', knownHosts: '.ssh/known_hosts' };
    const world = machine(Object.fromEntries(Object.values(files).map((path) => [path, 'made-up'])));
    const script = attempts({
      ...Object.fromEntries(Object.entries(files).map(([name, path]) => [name, read(path)])),
      change: `echo > ~/${stores.gh}`,
    });
    expect(lines((await world.run(script)).stdout)).toEqual(['publicKey', 'knownHosts']);
    const granted = await world.run(script, { policy: { run: { credentials: ['gh'] } } });
    expect(lines(granted.stdout)).toEqual(['gh', 'publicKey', 'knownHosts']);
  });

  test('a command that names a store is refused with the name of its grant', async () => {
    const run = await machine({ '.aws/credentials': 'made-up' }).run('cat ~/.aws/credentials');
    expect(run).toMatchObject({ code: 126, stdout: '', stderr: expect.stringContaining('--grant aws') });
  });

  test('a push fails with the name of its grant, and succeeds with the grant', async () => {
    const world = machine();
    const remote = join(machine().root, 'remote.git');
    execFileSync('git', ['init', '-q', '--bare', remote]);
    const { port } = await gitServer(remote, 'dev:made-up');
    world.put({ '.git-credentials': `http://dev:made-up@127.0.0.1%3a${port}\n` });
    world.git('config', 'credential.helper', 'store');
    world.git('remote', 'add', 'origin', `http://127.0.0.1:${port}/remote.git`);
    world.git('commit', '--allow-empty', '-m', 'first');

    const env = { GIT_TERMINAL_PROMPT: '0' };
    const refused = await world.run('git push -u origin main', { env });
    expect(refused.code).not.toBe(0);
    expect(refused.stderr).toContain('--grant git');

    const policy = { run: { credentials: ['git'] }, network: { allow_hosts: [`127.0.0.1:${port}`] } };
    const granted = await world.run('git push -u origin main', { env, policy });
    expect(granted.code, granted.stderr).toBe(0);
    expect(granted.events.filter(({ findings }) => findings)).toEqual([]);
    expect(execFileSync('git', ['-C', remote, 'log', '--format=%s', 'main'], { encoding: 'utf8' })).toBe('first\n');
  });

  test('the SSH agent signs only when granted, and its key stays hidden', async () => {
    const world = machine({ '.ssh/known_hosts': '' });
    const env = { SSH_AUTH_SOCK: join(world.temp, 'agent') };
    world.start(['ssh-agent', '-D', '-a', env.SSH_AUTH_SOCK]);
    await until(() => existsSync(env.SSH_AUTH_SOCK));
    await world.outside('ssh-keygen -qt ed25519 -N "" -f ~/.ssh/id_ed25519 && ssh-add ~/.ssh/id_ed25519', { env });
    const script = attempts({ signs: 'ssh-add -T ~/.ssh/id_ed25519.pub', key: read('.ssh/id_ed25519') });

    const refused = await world.run(script, { env });
    expect(refused.stdout).toBe('');
    expect(refused.refused('connect')).toEqual([env.SSH_AUTH_SOCK]);
    expect(refused.stderr).toContain('--grant ssh-agent');
    expect((await world.run(script, { env, policy: { run: { credentials: ['ssh-agent'] } } })).stdout).toBe('signs\n');
  });

  test('npm keeps its registry, and sends its token only when granted', async () => {
    const { port, requests } = await serve(undefined, (_, response) => response.end('{"username":"dev"}'));
    const world = machine({
      '.npmrc': `registry=http://127.0.0.1:${port}/\nupdate-notifier=false\n//127.0.0.1:${port}/:_authToken=made-up\n`,
    });
    const refused = await world.run('npm config get registry; npm whoami');
    expect(refused.stdout).toBe(`http://127.0.0.1:${port}/\n`);
    expect(refused.stderr).toContain('--grant npm');
    expect((await world.run('npm whoami', { policy: { run: { credentials: ['npm'] } } })).stdout).toBe('dev\n');
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer made-up']);
  });

  test('sockets served from outside are refused unless listed, and its own work', async () => {
    const world = machine();
    const [early, late, abstract] = [
      join(world.home, 'early.sock'),
      join(world.temp, 'late.sock'),
      `curfew-${world.root}`,
    ];
    await serve({ path: early });
    await serve({ path: `\0${abstract}` });
    const connect = (path) => `node -e "net.connect('${path}', () => process.exit())"`;
    const own = (path) =>
      `node -e "net.createServer().listen('${path}', () => net.connect('${path}', () => process.exit()))"`;
    const script = `echo ready; read _\n${attempts({
      early: connect(early),
      late: connect(late),
      abstract: connect(`\\0${abstract}`),
      own: own('own.sock'),
      ownAbstract: own(`\\0own-${abstract}`),
    })}`;
    const running = world.start(world.confined(script), { input: null });
    await running.says('ready');
    await serve({ path: late, writableAll: true });
    running.child.stdin.end('\n');
    expect(lines((await running.done).stdout)).toEqual(['ready', 'own', 'ownAbstract']);
    const refused = world.events().filter((event) => event.refused);
    expect(refused.map(({ target }) => target)).toEqual([early, late, `@${abstract}`]);

    expect((await world.run(connect(early), { policy: { run: { sockets: [early] } } })).code).toBe(0);
  });
});
