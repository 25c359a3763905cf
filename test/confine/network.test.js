import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { asGrandchild, attempts, describeForEachUser, freePort, lines, serve } from './support.js';

/** Each way that a program might take to a server. */
const routes = (host, port) => ({
  direct: `curl -sSf --noproxy "*" http://${host}:${port}`,
  proxied: `curl -sSf --noproxy "" http://${host}:${port}`,
  tunnelled: `curl -sSf --noproxy "" --proxytunnel http://${host}:${port}`,
  node: `node -e "fetch(process.argv[1]).then((reply) => reply.text())" http://${host}:${port}`,
});
const ALL_ROUTES = Object.keys(routes());

const DEV_SERVER = `http.createServer((_, response) => response.end('inside')).listen(process.argv[1], process.argv[2], () =>
  fetch('http://localhost:' + process.argv[1]).then((reply) => reply.text()).then(console.log))`;

describeForEachUser('network', (machine) => {
  test('with no rules it works as usual, and connections are logged', async () => {
    const { port } = await serve();
    const run = await machine().run(`echo "[$http_proxy]"; curl -sS http://127.0.0.1:${port}`);
    expect(run.stdout).toBe('[]\nserved\n');
    expect(run.passed('connect')).toEqual([`127.0.0.1:${port}`]);
  });

  test('an allowed service on the outer loopback is reached by every route', async () => {
    const { port } = await serve();
    const run = await machine().run(attempts(routes('localhost', port)), {
      policy: { network: { allow_hosts: [`localhost:${port}`] } },
    });
    expect(lines(run.stdout), run.stderr).toEqual(ALL_ROUTES);
    expect(run.passed('connect').length).toBeGreaterThanOrEqual(ALL_ROUTES.length);
  });

  test.each([
    ['an unlisted host', () => ({ allow_hosts: ['127.0.0.1'] })],
    ['a denied range', () => ({ deny_hosts: ['127.0.0.2/31'] })],
    ['a denied port', (port) => ({ deny_ports: [port] })],
    ['an unlisted port', () => ({ allow_ports: [443] })],
  ])("a grandchild's connection to %s fails by every route, and is logged", async (_, network) => {
    const { port, requests } = await serve({ host: '127.0.0.2', port: 0 });
    const steps = Object.entries(routes('127.0.0.2', port)).map(([name, step]) => [name, asGrandchild(step)]);
    const run = await machine().run(attempts(Object.fromEntries(steps)), { policy: { network: network(port) } });
    expect(run.stdout).toBe('');
    expect(requests).toEqual([]);
    expect(run.refused('connect')).toContain(`127.0.0.2:${port}`);
    expect(run.stderr).toContain(`curfew: refused a process that connects to 127.0.0.2:${port}, which`);
  });

  test('a name is checked on the address that it resolves to', async () => {
    const { port, requests } = await serve();
    const run = await machine().run(attempts(routes('localhost', port)), {
      policy: { network: { allow_hosts: ['localhost'], deny_hosts: ['127.0.0.0/8'] } },
    });
    expect(run.stdout).toBe('');
    expect(requests).toEqual([]);
  });

  test('only allowed names resolve, to stand-in addresses that lead to the host', async () => {
    const { port } = await serve();
    const lookUp = (name) => `node -e "dns.lookup('${name}', (error, address) => console.log(address ?? error.code))"`;
    const run = await machine().run(
      `${lookUp('api.allowed.invalid')}; ${lookUp('other.invalid')}; ${lookUp('localhost')}
      node -e "fetch('http://localhost:${port}').then((reply) => reply.text()).then(console.log)"`,
      {
        policy: {
          network: { allow_hosts: ['*.allowed.invalid:443', 'localhost'] },
          // So that localhost, the one name that is sure to lead to this test's server, is asked for like any other.
          filesystem: { deny_paths: ['/etc/hosts', '/etc/nsswitch.conf'] },
        },
      },
    );
    expect(lines(run.stdout)).toEqual(['198.19.0.1', 'ENOTFOUND', '198.19.0.2', 'served']);
    expect(run.refused('connect')).toEqual(['other.invalid']);
    expect(run.passed('connect')).toEqual([`localhost:${port}`]);
  });

  test('the sandbox has no interface but its own loopback, so datagrams get nowhere', async () => {
    const run = await machine().run(['node', '-p', 'Object.keys(os.networkInterfaces()).join()'], {
      policy: { network: { deny_ports: [25] } },
    });
    expect(run.stdout).toBe('lo\n');
  });

  test('a closed port is seen as closed, and large bodies pass whole both ways', async () => {
    const { port } = await serve(undefined, (request, response) => request.pipe(response));
    const body = 'made-up '.repeat(500_000);
    const echo = (flags) => `curl -sS ${flags} --data-binary @body http://127.0.0.1:${port} | sha256sum | cut -c1-64`;
    const run = await machine({ 'project/body': body }).run(
      `${echo('')}; ${echo('--noproxy ""')}; ${echo('--noproxy "" -p')}
      node -e "net.connect(${await freePort()}, '127.0.0.1').on('error', ({ code }) => console.log(code))"`,
      { policy: { network: { allow_hosts: ['localhost'] } } },
    );
    const hash = createHash('sha256').update(body).digest('hex');
    expect(lines(run.stdout)).toEqual([hash, hash, hash, 'ECONNREFUSED']);
  });

  test.each([
    ['with no rules', () => undefined, true],
    [
      'when its port is exposed',
      (port) => ({ network: { allow_hosts: ['example.invalid'] }, run: { expose_ports: [port] } }),
      true,
    ],
    ['unless rules shut it in', () => ({ network: { allow_hosts: ['example.invalid'] } }), false],
  ])('a dev server is reached from inside, and from outside %s', async (_, policy, isReached) => {
    const world = machine();
    const port = await freePort();
    const server = world.start(
      world.confined(['node', '-e', DEV_SERVER, `${port}`, 'localhost'], { policy: policy(port) }),
    );
    await server.says('inside');
    const visit = fetch(`http://localhost:${port}`).then((reply) => reply.text());
    expect(await visit.catch(() => 'unreachable')).toBe(isReached ? 'inside' : 'unreachable');
    server.child.kill();
    await server.done;
  });

  test('a run starts though another has the exposed port, and says so', async () => {
    const { port } = await serve();
    const run = await machine().run('echo started', {
      policy: { network: { deny_ports: [25] }, run: { expose_ports: [port] } },
    });
    expect(run).toMatchObject({ code: 0, stdout: 'started\n', stderr: expect.stringContaining('is not exposed') });
  });
});
