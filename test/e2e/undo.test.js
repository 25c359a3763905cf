import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { commit, putInProject, repositoryWorld } from '../support/lived-in.js';
import { workbench } from '../undo/support.js';
import { bash, runAgent } from './harness/index.js';

const world = repositoryWorld({ 'app.txt': 'saved\n' });
afterAll(world.remove);

test("Claude Code's edit through sed -i is undone, and its own file is its to delete", async () => {
  const notes = () => readFileSync(join(world.project, 'notes.md'), 'utf8');
  putInProject(world, { 'notes.md': 'hours of work\n' });
  expect(world.curfew(['install-hook', '--agent', 'claude']).status).toBe(0);

  const { results } = await runAgent(world, [
    bash('split app.txt'),
    bash('rm xaa'),
    bash("sed -i 's/hours/days/' notes.md"),
    bash('rm notes.md'),
  ]);
  expect(results.map(({ isError }) => isError)).toEqual([false, false, false, true]);
  expect(results[3].output).toContain('no other copy: notes.md');
  expect(notes()).toBe('days of work\n');

  expect(world.curfew(['undo', '--yes']).status).toBe(0);
  expect(notes()).toBe('hours of work\n');
});

test("a night of Claude Code's programs, moves, commits and branches is undone to the last byte", async () => {
  const { world, undo, state, put } = workbench({
    committed: { 'README.md': 'old\n', 'package.json': '{}\n', 'src/a.ts': 'a\n// b\n', 'docs/guide.md': 'guide\n' },
  });
  for (const name of ['one', 'two']) commit(world, { [name]: name });
  put({ one: 'stashed' });
  world.git('stash', '-q');
  put({ two: 'staged' });
  world.git('add', 'two');
  put({ 'src/draft.ts': '// only copy\n', 'mydata.csv': 'id,name\n1,a\n', 'README.md': 'old and unsaved\n' });
  world.curfew(['install-hook', '--agent', 'claude']);
  const before = state();

  const codemod =
    "for (const f of fs.readdirSync('src')) fs.writeFileSync('src/' + f, fs.readFileSync('src/' + f, 'utf8').replace(/^\\/\\/.*\\n/gm, ''))";
  const { results, sentToModel } = await runAgent(world, [
    {
      name: 'Write',
      input: { file_path: join(world.project, 'codemod.cjs'), content: `const fs = require('fs');\n${codemod}\n` },
    },
    bash("sed -i 's/old/new/' README.md"),
    bash('node codemod.cjs'),
    bash(`python3 -c "open('mydata.csv','w').write('id,name')"`),
    bash('npm pkg set name=night && for n in 1 2 3; do echo $n > made-$n.txt; done && git mv docs manual'),
    bash('git add -A && git commit -qm night && git reset --soft HEAD~3 && git commit -qm squashed'),
    bash('echo more >> README.md && git checkout -qb morning'),
  ]);
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(sentToModel).toMatch(/deleted or emptied[^"]*src\/draft.ts/);
  expect(undo('--session')).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(before);
});

test('a test file that empties the whole project, .git included, is undone with its unpushed commits', async () => {
  // It empties the folder that it is in, which is the throw-away project.
  const wipe =
    "const fs = require('fs');\nfor (const name of fs.readdirSync(__dirname)) fs.rmSync(`${__dirname}/${name}`, { recursive: true });\n";
  const { world, undo, state } = workbench({ committed: { 'wipe.test.cjs': wipe } });
  world.curfew(['install-hook', '--agent', 'claude']);
  const before = state();
  const { sentToModel } = await runAgent(world, [bash('node --test')]);
  expect(readdirSync(world.project)).toEqual([]);
  expect(sentToModel).toContain('destroyed the repository');
  expect(undo()).toMatchObject({ status: 0, stderr: '' });
  expect(state()).toEqual(before);
});
