// A company's proxy, played by a server on loopback that answers for every host itself.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { proxyFor } from '../../src/base/proxy.ts';
import { attempts, describeUnprivileged, lines } from './support.js';

const LOGIN = 'dev:made-up-42';
const BODY = 'mode: enforce\n';

async function companyProxy(world) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(world.root, name));
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=DNS:*.company.test';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const asked = [];
  const admits = ({ url, headers }) => headers['proxy-authorization'] === `Basic ${btoa(LOGIN)}` && asked.push(url);
  const site = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end(BODY),
  );
  const proxy = createServer((incoming, response) => response.writeHead(admits(incoming) ? 200 : 407).end(BODY));
  proxy.on('connect', (incoming, socket) => {
    if (!admits(incoming)) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    site.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const address = `127.0.0.1:${proxy.address().port}`;
  const url = `http://${LOGIN}@${address}`;
  return {
    asked,
    address,
    env: { https_proxy: url, http_proxy: url, CURL_CA_BUNDLE: cert, NODE_EXTRA_CA_CERTS: cert },
  };
}

test.each([
  ['a.example', '', true],
  ['localhost', '', false],
  ['a.example', '*', false],
  ['a.example', 'other, .EXAMPLE', false],
  ['notexample', 'example', true],
  ['a.example', 'a.example:80', true],
  ['10.1.2.3', '10.0.0.0/8', false],
  ['fd00::1', '[fd00::1]:443', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', (host, NO_PROXY, expected) => {
  expect(proxyFor(host, 443, 'https', { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY })?.host).toBe(
    expected ? 'proxy.test:3128' : undefined,
  );
});

describeUnprivileged('behind a proxy', (machine) => {
  test('allowed hosts are reached through it, and no way leads round the rules', async () => {
    const world = machine();
    const { asked, address, env } = await companyProxy(world);
    const script = attempts({
      tunnel: 'curl -sSf https://open.company.test',
      plain: 'curl -sSf http://open.company.test/page',
      unaware: 'curl -sSf --noproxy "*" https://open.company.test',
      named: `curl -sSf -x ${address} https://open.company.test`,
      denied: 'curl -sSf https://closed.company.test 2> told',
      deniedByName: `curl -sSf -x ${address} https://closed.company.test`,
      tunnelToProxy: `curl -sSf --noproxy "" -p http://${address}`,
    });
    const run = await world.run(script, {
      env,
      flags: ['--allow-host', 'open.company.test', '--allow-host', 'localhost'],
    });
    expect(lines(run.stdout), run.stderr).toEqual(['tunnel', 'plain', 'unaware', 'named']);
    expect(new Set(asked)).toEqual(new Set(['open.company.test:443', 'http://open.company.test/page']));
    expect(world.read('project/told')).toContain('--allow-host');
  });

  test('with no rules it is used too, and its password stays outside', async () => {
    const world = machine();
    const { asked, env } = await companyProxy(world);
    const run = await world.run(
      'curl -sSf https://open.company.test; env; curl -sf -x "${https_proxy#*@}" http://other.company.test',
      { env },
    );
    expect(run.stdout).toContain(BODY);
    expect(run.stdout).not.toContain(LOGIN);
    expect(asked).toEqual(['open.company.test:443']);
  });

  test('sinks and policy sync use it', async () => {
    const world = machine();
    const { asked, env } = await companyProxy(world);
    await world.run('true');
    const pin = createHash('sha256').update(BODY).digest('hex');
    world.put({ 'team.yaml': `extends: https://policy.company.test/team.yaml#sha256=${pin}` });
    expect(await world.curfew(['policy', 'sync', '--config', '../team.yaml'], { env })).toMatchObject({ code: 0 });
    world.put({ '.curfew/policy.yaml': 'sinks: [{ type: http, url: "https://logs.company.test/in" }]' });
    expect(await world.curfew(['sink', 'push'], { env })).toMatchObject({ code: 0 });
    expect(new Set(asked)).toEqual(new Set(['policy.company.test:443', 'logs.company.test:443']));
  });
});
