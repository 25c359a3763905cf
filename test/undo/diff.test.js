import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI } from '../support/world.js';
import { treeOf } from './agent.js';
import { numbered, workbench } from './support.js';

test('the diff is a patch that git applies, either way, whatever the files are', () => {
  const committed = {
    'a b.txt': 'one',
    'é"q': 'crlf\r\n',
    old: 'moves\n',
    image: '\0\x01',
    link: 'file\n',
    empty: 'x',
  };
  const { world, agent } = workbench({ committed });
  const before = treeOf(world.project);
  agent.hidden(String.raw`echo two > "a b.txt"; printf 'x\r\n\351\n' >> 'é"q'; mv old new; head -c 300 /dev/urandom >> image
    ln -sf app.txt link; chmod +x app.txt; : > empty; : > blank; echo made > made; rm -r notes; git branch topic`);
  const after = treeOf(world.project);
  const input = world.curfew(['diff'], { encoding: 'buffer' }).stdout;
  expect(String(input)).toMatch(/^# branch topic was created/);
  const apply = (...flags) =>
    execFileSync('git', ['apply', '--whitespace=nowarn', ...flags], { cwd: world.project, env: world.env, input });
  apply('-R');
  expect(treeOf(world.project)).toEqual(before);
  apply();
  expect(treeOf(world.project)).toEqual(after);
});

test('it shows nothing that the user did, and can be narrowed', () => {
  const { agent, curfew, put, listed } = workbench({ unsaved: { doc: numbered(20) } });
  agent.write('doc', numbered(20, { 1: 'first' }));
  put({ doc: numbered(20, { 1: 'first', 10: 'user' }), other: 'user' });
  agent.prompt('again');
  agent.write('doc', numbered(20, { 1: 'first', 10: 'user', 18: 'second' }));
  agent.write('app.txt', 'third\n');
  put({ 'app.txt': 'user\n' });
  const added = (...args) => curfew('diff', ...args).stdout.match(/^\+\w+/gm);
  expect(added()).toEqual(['+third', '+first', '+second']);
  expect(added('--turn', '--', 'doc')).toEqual(['+second']);
  expect(added(listed().at(-1).id)).toEqual(['+first']);
  expect(curfew('diff', '--stat').stdout).toBe(
    ' app.txt | +1 -1\n doc     | +2 -2\n 2 files changed, 3 lines added, 3 removed\n',
  );
});

test('it only names a secret file, and a copy of one', () => {
  const { agent, curfew } = workbench({ unsaved: { '.env': 'WORD=pelican-harbour\n' } });
  agent.hidden('cp .env settings.txt');
  agent.hidden('echo A=1 >> .env; echo B=2 >> settings.txt');
  expect(curfew('diff').stdout).toBe(
    '# .env was changed, and is not shown: it may hold secrets\n# settings.txt was created, and is not shown: it may hold secrets\n',
  );
});

test.skipIf(process.platform !== 'linux')(
  'in a terminal it is coloured and paged, and a file cannot steer the terminal',
  () => {
    const { world, agent } = workbench();
    agent.write('app.txt', 'x\x1b[2Jy\n');
    const env = { ...world.env, TERM: 'xterm', PAGER: 'sed s/^/paged:/' };
    const { stdout } = spawnSync('script', ['-qec', `${process.execPath} ${CLI} diff`, '/dev/null'], {
      cwd: world.project,
      env,
      encoding: 'utf8',
    });
    expect(stdout).toContain('paged:\x1b[32m+x\\u001b[2Jy');
  },
);
