// The library in programs that are careless with it, or that bundle it.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { policyWorld } from '../policy/support.js';
import { link, PACKAGE } from './support.js';

function host(source, options) {
  const world = policyWorld({
    ...options,
    files: { 'project/a.mjs': `import { Guard } from 'agent-curfew';\n${source}` },
  });
  link(world, 'agent-curfew', PACKAGE);
  const run = (file = 'a.mjs') =>
    spawnSync('sh', ['-c', 'ulimit -n 256; exec "$0" "$1"', process.execPath, file], {
      cwd: world.project,
      env: world.env,
      encoding: 'utf8',
    });
  return { world, run };
}

test.each(['', 'guard.close();'])('a thousand guards lose no event, with `%s` after each', (ending) => {
  const { run } = host(`for (let i = 0; i < 1000; i++) {
    const guard = new Guard();
    guard.check('a', { i }, [{ action: 'a' }]);
    guard.recentLogs(1);
    ${ending}
  }
  console.log(new Guard().blockedCount());`);
  expect(run()).toMatchObject({ stdout: '1000\n', stderr: '', status: 0 });
});

test('terminating a worker in the middle of a check leaves the program and the log whole', () => {
  const { world, run } = host(`import { once } from 'node:events';
  import { isMainThread, parentPort, Worker } from 'node:worker_threads';
  for (let round = 0; isMainThread && round < 10; round++) {
    const worker = new Worker(new URL(import.meta.url));
    await once(worker, 'message');
    await worker.terminate();
  }
  const guard = new Guard();
  for (let i = 0; !isMainThread; i++) {
    guard.check('a', { i }, [{ action: 'a' }]);
    if (i === 4) parentPort.postMessage(guard.recentLogs());
  }
  console.log(guard.blockedCount() >= 50);`);
  expect(run()).toMatchObject({ stdout: 'true\n', stderr: '', status: 0 });
  expect(world.curfew(['verify']).status).toBe(0);
});

test.each(['cjs', 'esm'])('a bundle in the format %s works, and says what it needs beside it', (format) => {
  const { world, run } = host(
    `const guard = new Guard();
    console.log(guard.judge('rm -rf ~').verdict, guard.check('mail', { to: 'x@y' }).safe);
    console.log(guard.blockedCount());`,
    { user: "rules: [{ action: mail, condition: { field: to, op: matches, value: '^x@' } }]" },
  );
  const outfile = join(world.home, `away/out.${format === 'esm' ? 'mjs' : 'cjs'}`);
  buildSync({ entryPoints: [join(world.project, 'a.mjs')], bundle: true, platform: 'node', format, outfile });
  expect(run(outfile)).toMatchObject({
    stdout: expect.stringContaining('deny false\n'),
    stderr: expect.stringContaining('needs the native package @photostructure/sqlite'),
  });
  const sqlite = '@photostructure/sqlite';
  link({ ...world, project: join(world.home, 'away') }, sqlite, join(PACKAGE, 'node_modules', sqlite));
  expect(run(outfile)).toMatchObject({ stdout: expect.stringMatching(/^deny false\n[24]\n$/), stderr: '', status: 0 });
});
