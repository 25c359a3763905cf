import { BlockList } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coversHost, networkRefusal } from '../../src/core/match/hosts.ts';
import { parseHostPattern } from '../../src/state/policy/compile/patterns.ts';
import { policyWorld, verdictsFor } from './support.js';

test.each([
  [
    '192.168.1.0/24',
    ['192.168.1.7', '3232235783', '0xc0a80107', '0300.0250.1.7', '192.168.263', '::ffff:c0a8:107'],
    ['192.168.2.7', 'example.com', '::1'],
  ],
  [
    '127.0.0.1',
    ['127.1', '0x7f.1', 'localhost', 'LOCALHOST.', '[::ffff:127.0.0.1]'],
    ['127.0.0.2', 'localhost.example.com'],
  ],
  ['localhost', ['127.0.0.1', '::1'], ['0.0.0.0']],
  ['0.0.0.0', ['0', '0x0'], ['localhost', '10.0.0.1']],
  ['0.0.0.0/0', ['8.8.8.8'], ['2001:db8::1']],
  ['2001:db8::/32', ['2001:DB8:0:0:0:0:0:1', '[2001:db8:ffff::]'], ['2001:db9::1']],
  ['fe80::/10', ['fe80::1%eth0'], ['fec0::1']],
  ['*.example.com', ['a.example.com', 'A.B.Example.com.'], ['example.com', 'badexample.com', 'a.example.com.test']],
  ['bücher.example', ['xn--bcher-kva.example', 'BÜCHER.example'], ['bucher.example']],
  ['*', ['example.com', '10.0.0.1'], []],
])('%s', (text, covered, others) => {
  const pattern = parseHostPattern(text);
  expect([...covered, ...others].filter((host) => coversHost(pattern, { host }))).toEqual(covered);
});

test.each([
  ['example.com:443', 'example.com', [443], [80]],
  ['[::1]:8000-8999', '::1', [8000, 8999], [7999, 9000]],
  ['10.0.0.0/8:22', '10.1.2.3', [22], [23]],
  ['[fd00::/8]:22', 'fd00::1', [22], [23]],
])('the ports of %s', (text, host, covered, others) => {
  const pattern = parseHostPattern(text);
  expect([...covered, ...others].filter((port) => coversHost(pattern, { host, port }))).toEqual(covered);
  expect(coversHost(pattern, { host })).toBeUndefined();
});

test.each([
  ['ipv4', fc.ipV4(), 32],
  ['ipv6', fc.ipV6(), 128],
])("CIDRs agree with Node's own for %s", (family, addresses, width) => {
  const property = fc.property(addresses, addresses, fc.nat(width), (network, other, length) => {
    const list = new BlockList();
    list.addSubnet(network, length, family);
    const pattern = parseHostPattern(`${network}/${length}`);
    for (const host of [network, other].filter((address) => !/^(::1|127\.0\.0\.1)$/.test(address)))
      expect(coversHost(pattern, { host })).toBe(list.check(host, family));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('an allowed name that resolves to a denied address is refused', () => {
  const { policy } = policyWorld({ user: 'network: { allow_hosts: [a.test], deny_hosts: [10.0.0.0/8] }' }).load();
  expect(networkRefusal(policy, { host: 'a.test', port: 443, address: '192.0.2.1' })).toBeUndefined();
  expect(networkRefusal(policy, { host: 'a.test', port: 443, address: '10.0.0.1' }).verdict).toBe('deny');
});

test('host and port lists judge commands', () => {
  const world = policyWorld({
    user: 'network: { allow_hosts: ["*.a.test"], deny_hosts: [bad.a.test], allow_ports: [443, 8000-8999], deny_ports: [8080] }',
  });
  const expected = {
    'curl https://x.a.test/': 'pass',
    'curl http://x.a.test:8001': 'pass',
    'curl http://x.a.test': 'deny',
    'curl x.a.test:8080': 'deny',
    'curl https://bad.a.test': 'deny',
    'curl https://x.a.test@b.test/': 'deny',
    'h=b.test; wget "https://$h/x"': 'deny',
    'git clone https://b.test/r.git': 'deny',
    'ssh me@x.a.test true': 'deny',
    'curl "https://$(cat host)/"': 'ask',
    'echo https://b.test': 'pass',
  };
  expect(verdictsFor(world, expected)).toEqual(expected);
  expect(world.verdict({ kind: 'fetch', url: 'https://b.test/' })).toBe('deny');
});

test('without an allow list, an unknown host passes; with an empty one, nothing does', () => {
  expect(policyWorld({ user: 'network: { deny_hosts: [b.test] }' }).verdict('curl "$(cat url)"')).toBe('pass');
  expect(policyWorld({ user: 'network: { allow_hosts: [] }' }).verdict('curl localhost')).toBe('deny');
});
