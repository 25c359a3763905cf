// The decisions that confinement makes without touching the machine.
import { constants } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { chooseOffender } from '../../src/runtime/limits/offender.ts';
import { subtree } from '../../src/runtime/limits/tree.ts';
import { compileFilter } from '../../src/runtime/sandbox/kernel/filter.ts';
import { ARCHITECTURES } from '../../src/runtime/sandbox/kernel/numbers.ts';
import { NetworkRules } from '../../src/runtime/sandbox/network/rules.ts';
import { requirePolicy } from '../../src/state/policy/resolve.ts';
import { makeWorld } from '../support/world.js';

describe('the address that is dialled', () => {
  function rulesFor(network) {
    const world = makeWorld({ '.curfew/policy.yaml': JSON.stringify({ network }) });
    onTestFinished(world.remove);
    const { policy } = requirePolicy({ startDir: world.project, env: world.env });
    return new NetworkRules(policy, [{ host: 'model.example', port: 443 }]);
  }
  const network = { allow_hosts: ['*.example.com:443', '203.0.113.0/24'], deny_hosts: ['192.168.1.0/24'] };

  test.each([
    ['api.example.com', 443, '198.51.100.7', true],
    ['api.example.com', 80, '198.51.100.7', false],
    ['api.example.com', 443, '192.168.1.9', false],
    ['api.example.com', 443, '::ffff:192.168.1.9', false],
    ['api.example.com', 443, '127.0.0.1', false],
    ['api.example.com', 443, '::1', false],
    ['api.example.com', 443, '169.254.0.1', false],
    ['notexample.com', 443, '198.51.100.7', false],
    ['other.test', 22, '203.0.113.5', true],
    ['model.example', 443, '198.51.100.7', true],
    ['model.example', 22, '198.51.100.7', false],
    ['model.example', 443, '192.168.1.9', false],
  ])('%s:%i at %s is allowed: %s', (host, port, address, isAllowed) => {
    expect(rulesFor(network).refusalOfAddress(host, port, address) === undefined).toBe(isAllowed);
  });

  test('a name is looked up only if some address could be allowed for it', () => {
    expect(rulesFor({ allow_hosts: ['example.com', '127.0.0.1'] }).refusalOfName('other.test')).toBeDefined();
    expect(rulesFor(network).refusalOfName('other.test')).toBeUndefined();
  });
});

describe.each(Object.entries(ARCHITECTURES))('the filter for %s', (_, architecture) => {
  const VERDICTS = { 2147418112: 'allowed', 2143289344: 'trapped' };

  /** Runs the program as the kernel would. */
  function verdict(name, args = [], { audit = architecture.audit, reads = 'none', forks = false, from = 0 } = {}) {
    const program = compileFilter(architecture, { reads, forks, libraryCallSite: 0x123 });
    const words = [architecture.numbers[name], audit, from, 0, ...args.flatMap((value) => [value, 0])];
    for (let at = 0, held = 0, kept = 0; ; at += 8) {
      const [code, value] = [program.readUInt16LE(at), program.readUInt32LE(at + 4)];
      if (code === 0x06) return VERDICTS[value] ?? 'refused';
      if (code === 0x20) held = words[value / 4] ?? 0;
      else if (code === 0x07) kept = held;
      else if (code === 0x1c) held = (held - kept) >>> 0;
      else if (code === 0x04) held = (held + value) >>> 0;
      else if (code === 0x54) held &= value;
      else at += 8 * program[at + ({ 21: held === value, 53: held >= value, 69: held & value }[code] ? 2 : 3)];
    }
  }

  test('traps execs, connections and changes, and reads and forks only on request', () => {
    for (const name of ['execve', 'execveat', 'connect', 'unlinkat', 'renameat2'])
      expect(verdict(name)).toBe('trapped');
    expect(verdict('openat', [0, 0, constants.O_WRONLY])).toBe('trapped');
    expect([verdict('openat'), verdict('clone'), verdict('write')]).toEqual(['allowed', 'allowed', 'allowed']);
    expect(verdict('openat', [], { reads: 'all' })).toBe('trapped');
    expect(verdict('clone', [], { forks: true })).toBe('trapped');
  });

  test("traps a program's direct reads, but not a walk's, the loader's or the C library's own", () => {
    const [AT_FDCWD, O_CLOEXEC, heap, code] = [0xffffff9c, 0o2000000, 0x10000000, 0x70000456];
    const read = (args, from = code) => verdict('openat', args, { reads: 'direct', from });
    expect([read([AT_FDCWD, heap, 0]), read([AT_FDCWD, heap, O_CLOEXEC])]).toEqual(['trapped', 'trapped']);
    expect(read([3, heap, 0])).toBe('allowed');
    expect(read([AT_FDCWD, heap, constants.O_DIRECTORY])).toBe('allowed');
    expect(read([AT_FDCWD, code - 0x8000, O_CLOEXEC])).toBe('allowed');
    expect(read([AT_FDCWD, heap, O_CLOEXEC], 0x70000123)).toBe('allowed');
    expect(read([AT_FDCWD, code, O_CLOEXEC | constants.O_WRONLY], 0x70000123)).toBe('trapped');
  });

  test('refuses other ABIs, io_uring, user namespaces and typing into the terminal', () => {
    const [TIOCSTI, CLONE_NEWUSER] = [0x5412, 0x10000000];
    expect(verdict('write', [], { audit: 0x40000003 })).toBe('refused');
    expect(verdict('io_uring_setup')).toBe('refused');
    expect(verdict('unshare', [CLONE_NEWUSER])).toBe('refused');
    expect(verdict('ioctl', [0, TIOCSTI])).toBe('refused');
  });
});

test('ending the offender never ends the agent, and one is found whenever the rest use enough', () => {
  const trees = fc.array(fc.record({ above: fc.nat(), amount: fc.nat(100) }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(trees, fc.nat(), fc.integer({ min: 1, max: 500 }), (nodes, pick, excess) => {
      const processes = nodes.map(({ above, amount }, n) => ({ pid: n + 1, parent: n && (above % n) + 1, amount }));
      const agent = processes[pick % processes.length];
      const spare = processes.filter((process) => !subtree(processes, process).includes(agent));
      const offender = chooseOffender(
        processes,
        (process) => process === agent,
        ({ amount }) => amount,
        excess,
      );
      if (spare.reduce((sum, { amount }) => sum + amount, 0) < excess) expect(offender).toBeUndefined();
      else expect(spare).toContain(offender.process);
    }),
    { seed: 7 },
  );
});
