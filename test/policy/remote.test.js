import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { policyWorld } from './support.js';
import { team } from './team.js';

const denying = (program) => `commands: { deny_patterns: [${program}] }\n`;

test('a signed policy is fetched, updated, and kept through every bad answer', async () => {
  const world = await team();
  const [first, second] = [world.sign(denying('ftp')), world.sign(denying('nc'))];
  world.setUser(`extends: ${world.url}${first.pin}\n${denying('telnet')}`);
  expect(world.load({ refresh: false }).policy.incomplete).toMatch('has not been fetched yet');

  world.served.text = first.text;
  expect(await world.sync()).toMatchObject({ status: 0, stdout: `${world.url}: updated\n` });
  expect(world.denied()).toEqual(['ftp', 'telnet']);
  world.served.text = second.text.replaceAll('\n', '\r\n');
  await world.sync();
  expect((await world.sync()).stdout).toMatch('unchanged');

  const answers = [
    [200, first.text, 'older'],
    [200, first.text.replace(/serial=\d+/, 'serial=99999999999'), 'signature does not match'],
    [200, second.text.replace('[nc]', '[]'), 'signature does not match'],
    [200, denying('ftp'), 'not signed'],
    [200, '#'.repeat(2 ** 20 + 1), 'larger than 1 MB'],
    [302, '', 'pointing to /elsewhere'],
    [500, second.text, 'answered 500'],
  ];
  for (const [status, text, reason] of answers) {
    Object.assign(world.served, { status, text });
    expect(await world.sync()).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  }
  world.server.close();
  expect((await world.sync()).stderr).toMatch(/ECONNREFUSED.*\nThe last good copy stays in force/);
  expect(world.denied()).toEqual(['nc', 'telnet']);
  expect(world.load({ refresh: false })).toMatchObject({
    problems: [],
    notices: [expect.stringMatching('ECONNREFUSED')],
  });
});

test('a copy that another key signed does not count', async () => {
  const world = await team();
  const { pin, text } = world.sign(denying('nc'));
  world.served.text = text;
  world.setUser(`extends: ${world.url}${pin}`);
  await world.sync();
  world.setUser({ extends: { url: world.url, public_key: `ed25519:${'A'.repeat(42)}E` } });
  expect(world.denied()).toEqual([]);
  expect((await world.sync()).status).toBe(1);
});

test('a hash pins one text, which must be valid and load nothing', async () => {
  const world = await team();
  const pinTo = (text) =>
    world.setUser(`extends: ${world.url}#sha256=${createHash('sha256').update(text).digest('hex')}`);
  world.served.text = 'plugins: [./a.js]';
  pinTo(world.served.text);
  expect((await world.sync()).stderr).toMatch('cannot load other files');
  pinTo(denying('nc'));
  expect((await world.sync()).stderr).toMatch('does not match the pinned sha256');
  world.served.text = denying('nc');
  await world.sync();
  expect(world.denied()).toEqual(['nc']);
});

test('loading refreshes in the background, and only when that is due', async () => {
  const world = await team();
  const { pin, text } = world.sign(denying('ftp'));
  world.served.text = text;
  world.setUser(`extends: ${world.url}${pin}`);
  const load = () => world.load({ env: world.env, underHook: true });
  for (let call = 0; call < 5; call++) load();
  await expect.poll(world.denied, { timeout: 60_000 }).toEqual(['ftp']);
  load();
  world.served.text = world.sign(denying('nc')).text;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 61 * 60_000);
  expect(load().policy.commands.deny).toMatchObject([{ text: 'ftp', origin: `${world.url}:2` }]);
  clock.mockRestore();
  await expect.poll(world.denied, { timeout: 60_000 }).toEqual(['nc']);
  expect(world.served.requests).toBe(2);
});

test('a broken policy is not signed', () => {
  const world = policyWorld({ files: { 'project/team.yaml': 'mode: x' } });
  expect(world.curfew(['policy', 'sign', 'team.yaml']).status).toBe(2);
  expect(readFileSync(join(world.project, 'team.yaml'), 'utf8')).toBe('mode: x');
});
