import { expect, test } from 'vitest';
import { attempts, describeUnprivileged, lines, serve } from './support.js';

const plugin = (body) => ({
  '.curfew/plugin.cjs': `module.exports = class { evaluate({ tool, input, effects }) { ${body} } };`,
});
const plugins = ['./plugin.cjs'];

describeUnprivileged('plugins under curfew run', (machine) => {
  test.each([
    ['an open network', undefined],
    ['network rules', { allow_hosts: ['localhost'] }],
  ])('judge execs, writes and connections by their effects, with %s', async (_, network) => {
    const [open, closed] = [await serve(), await serve()];
    const world = machine(
      plugin(`if (tool === 'exec') return !effects.some(({ kind, args }) => kind === 'run' && args.includes('deploy'));
        if (tool === 'connect') return !JSON.stringify(effects).includes('${closed.port}') || 'Not that server';
        return !effects.some(({ target }) => target?.path?.endsWith('.sql')) || 'No SQL';`),
    );
    const script = attempts({
      exec: '/bin/echo build',
      refusedExec: '/bin/echo deploy',
      write: 'echo x > a.txt',
      refusedWrite: 'echo x > a.sql',
      connect: `curl -sf 127.0.0.1:${open.port}`,
      refusedConnect: `curl -sf 127.0.0.1:${closed.port}`,
    });
    const run = await world.run(script, { policy: { plugins, network } });
    expect(lines(run.stdout)).toEqual(['exec', 'write', 'connect']);
    expect(run.findings).toEqual(['deploy', 'No SQL', 'Not that server'].map((part) => expect.stringContaining(part)));
    expect(closed.requests).toEqual([]);
  });

  test('one that ends or hangs refuses that call, and is started again for the next', async () => {
    const world = machine(
      plugin("if (input.path?.endsWith('ends')) process.exit(); while (input.path?.endsWith('hangs')); return true;"),
    );
    const run = await world.run(attempts({ ends: 'true > ends', hangs: 'true > hangs', next: 'true > next' }), {
      policy: { plugins },
    });
    expect(lines(run.stdout)).toEqual(['next']);
    expect(run.findings).toEqual(
      ['ended without an answer', 'gave no answer'].map((part) => expect.stringContaining(part)),
    );
  });
});
