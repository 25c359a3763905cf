import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/world.js';
import { policyWorld } from './support.js';

/** A team's server on loopback, with a certificate of its own. */
export async function team() {
  const world = policyWorld();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(world.root, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const served = { status: 200, text: '', requests: 0 };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) => {
    served.requests++;
    response.writeHead(served.status, { location: '/elsewhere' }).end(served.text);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const env = { ...world.env, NODE_EXTRA_CA_CERTS: cert };
  const file = join(world.project, 'team.yaml');
  let header = '';
  return {
    ...world,
    env,
    served,
    server,
    url: `https://127.0.0.1:${server.address().port}/team.yaml`,
    sign(body) {
      world.put({ [file]: header + body });
      const pin = world.curfew(['policy', 'sign', file]).stdout.trim();
      const text = readFileSync(file, 'utf8');
      header = text.slice(0, text.indexOf('\n') + 1);
      return { pin, text };
    },
    sync: () =>
      new Promise((resolve) =>
        execFile(process.execPath, [CLI, 'policy', 'sync'], { cwd: world.project, env }, (error, stdout, stderr) =>
          resolve({ status: error?.code ?? 0, stdout, stderr }),
        ),
      ),
    denied: () => world.load({ refresh: false }).policy.commands.deny.map(({ text }) => text),
  };
}
