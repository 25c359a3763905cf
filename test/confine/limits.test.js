import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eatMemory, fillDisk, SPIN } from './stand-ins.js';
import { attempts, describeForEachUser, lines } from './support.js';

const MB = 2 ** 20;

const breaches = (run) => run.events.filter(({ act }) => act === 'limit');

describeForEachUser('limits', (machine) => {
  // A busy machine may give it less. throttle.quick.test.js shows that pausing leaves it its full share.
  test('CPU use is at most 5 points over the limit', async () => {
    const run = await machine().run(['node', '-e', SPIN], { policy: { resources: { max_cpu_percent: 15 } } });
    expect(Number.parseFloat(run.stdout)).toBeLessThan(20);
    expect(breaches(run)).toMatchObject([{ target: 'max_cpu_percent' }]);
    expect(run.events[0].layers.limits).toMatch(/CPU 15% \((cgroup|sampled)\)/);
  });

  test('a child that eats memory is ended within 15% of the limit, and the agent goes on', async () => {
    const run = await machine({ 'project/eat.cjs': eatMemory(220) }).run('node eat.cjs; echo "survived $?"', {
      policy: { resources: { max_memory_mb: 200 } },
    });
    const [reached, last] = lines(run.stdout).slice(-2);
    expect(last).toBe('survived 137');
    expect(Math.abs(Number(reached) / 200 - 1)).toBeLessThan(0.15);
    expect(breaches(run)).toMatchObject([
      { target: 'max_memory_mb', reason: expect.stringContaining('ended node eat.cjs') },
    ]);
    expect(run.stderr).toContain('ended node eat.cjs');
    expect(run.events.findLast(({ kind }) => kind === 'usage').memoryMb).toBeGreaterThan(170);
  });

  test('the agent is ended when it is what eats the memory', async () => {
    const run = await machine().run(['node', '-e', eatMemory(150)], { policy: { resources: { max_memory_mb: 100 } } });
    expect(run.code).toBe(137);
    expect(breaches(run)).toHaveLength(1);
  });

  test('a child that starts too many processes is ended with them, and the agent can start more', async () => {
    const world = machine({ 'project/many.sh': 'for n in $(seq 60); do sleep 100 & echo $n; done; wait' });
    const run = await world.run('sh many.sh; echo "survived $?"; /bin/echo forked', {
      policy: { resources: { max_processes: 20 } },
    });
    expect(lines(run.stdout).slice(-3)).toEqual(['18', 'survived 137', 'forked']);
    expect(breaches(run)).toMatchObject([
      { target: 'max_processes', reason: expect.stringContaining('ended sh many.sh') },
    ]);
  });

  test('threads do not count as processes', async () => {
    const run = await machine().run('node -e "crypto.subtle.digest(\'SHA-1\', Buffer.alloc(1))"; echo $?', {
      policy: { resources: { max_processes: 3 } },
    });
    expect(run.stdout).toBe('0\n');
  });

  test.each([
    ['one file in the project', 'one log'],
    ['many files in temp', 'many $TMPDIR/part'],
    ["the agent's own folder", 'one ~/.claude/debug.log'],
    ['a file that has no name', 'unlinked $TMPDIR/gone'],
  ])('a child that fills the disk through %s is ended', async (_, args) => {
    const world = machine({ 'project/fill.cjs': fillDisk(55), '.claude/debug.log': '' });
    const run = await world.run(`node fill.cjs ${args} 2> told; echo "survived $?"`, {
      policy: { resources: { max_disk_gb: 30 / 1024 }, run: { credentials: ['claude'] } },
    });
    expect(run.stdout).toBe('survived 137\n');
    expect(breaches(run)).toMatchObject([
      { target: 'max_disk_gb', reason: expect.stringContaining('ended node fill.cjs') },
    ]);
    expect(world.read('project/told')).toContain('of disk, over the limit');
    if (args === 'one log') expect(statSync(join(world.project, 'log')).size).toBeLessThan(60 * MB);
  });

  test('a loop of short-lived writers is ended, and the agent goes on', async () => {
    const world = machine({
      'project/loop.sh': 'for n in $(seq 150); do head -c 1M /dev/zero > part$n; sleep 0.03; done',
    });
    const run = await world.run('sh loop.sh; echo "survived $?"', {
      policy: { resources: { max_disk_gb: 30 / 1024 } },
    });
    expect(run.stdout).toBe('survived 137\n');
    expect(breaches(run).at(-1).reason).toContain('ended sh loop.sh');
  });

  test('space that is allocated at once is counted, and refused past the limit', async () => {
    const world = machine();
    const script = attempts({
      small: 'fallocate -l 20M first',
      again: 'fallocate -l 20M first',
      more: 'fallocate -l 20M second 2> told',
      freed: 'rm first && fallocate -l 20M second',
    });
    const run = await world.run(script, { policy: { resources: { max_disk_gb: 30 / 1024 } } });
    expect(lines(run.stdout)).toEqual(['small', 'again', 'freed']);
    expect(breaches(run)).toMatchObject([{ target: 'max_disk_gb', refused: true }]);
    expect(world.read('project/told')).toContain('asked for 20 MB more of disk');
  });

  test('files that were there, or are deleted again, do not count as growth', async () => {
    const world = machine({ 'project/big': Buffer.alloc(40 * MB, 1) });
    const churn = 'for n in 1 2 3 4 5 6; do head -c 10M /dev/zero > part$n; sleep 0.15; rm part$n; done';
    const run = await world.run(`echo more >> big; mv big moved; ${churn}`, {
      policy: { resources: { max_disk_gb: 30 / 1024 } },
    });
    expect(run.code).toBe(0);
    expect(breaches(run)).toEqual([]);
  });
});
