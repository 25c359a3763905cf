import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commit, putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn, gitStateOf, treeOf } from './agent.js';

const FILES = ['a.txt', 'b c.md', 'é"q.bin', 'src/d.txt', 'src/deep/e.md', 'notes/f.txt', 'private/g.txt'];
const quoted = (choices) => fc.constantFrom(...choices).map((path) => `'./${path}'`);
const file = quoted(FILES);
const folder = quoted(['src', 'src/deep', 'notes', 'private']);
const path = fc.oneof(file, folder);
const shape = (text, ...parts) => fc.tuple(...parts).map((values) => text.replace(/%/g, () => values.shift()));

const single = fc.oneof(
  ...['rm -f %', 'echo new > %', 'perl -pi -e s/^/x/ %', 'echo new | tee %', 'git rm -f %'].map((text) =>
    shape(text, file),
  ),
  ...['rm -rf %', 'git checkout -- %', 'git restore -SW %', 'git checkout other -- %', 'git clean -fdx %'].map((text) =>
    shape(text, path),
  ),
  ...['rm -rf %/*', "find % -name '*.txt' -delete", 'find % -type f | xargs perl -pi -e s/^/x/'].map((text) =>
    shape(text, folder),
  ),
  shape('cp % %; rm -f ./a.txt', file, path),
  shape('mv % % && rm -rf ./notes', file, path),
  shape('mv % ./aside && rm -rf ./aside', path),
  shape('mv % ./aside && echo new > ./aside', file),
  fc.constantFrom('git stash -u && git stash drop', 'git add -A && git reset --hard'),
  shape('cp -R %/. % && rm -f ./a.txt', folder, folder),
  fc.constantFrom('git reset --hard', 'git reset --hard HEAD~1', 'git reset --hard other', 'git switch -f other'),
  fc.constantFrom('git clean -fd', 'git clean -fX', 'git checkout .', 'git stash drop', 'git branch -D other'),
);

const workTree = fc.tuple(
  ...FILES.map(() =>
    fc.record({
      stages: fc.subarray(['first', 'other', 'second', 'staged', 'changed']),
      bytes: fc.uint8Array({ maxLength: 40 }),
      mode: fc.constantFrom(0o644, 0o755, 0o600),
    }),
  ),
);

function build(files) {
  const at = (stage) =>
    Object.fromEntries(
      files.flatMap(({ stages, bytes }, index) =>
        stages.includes(stage) ? [[FILES[index], Buffer.concat([Buffer.from(stage), bytes])]] : [],
      ),
    );
  const world = repositoryWorld({ ...at('first'), '.gitignore': 'private/\n', 'src/keep': 'keep' });
  world.git('switch', '-qc', 'other');
  commit(world, { ...at('other'), only: 'other' });
  world.git('switch', '-q', 'main');
  commit(world, { ...at('second'), version: '2' });
  putInProject(world, { version: 'stashed' });
  world.git('stash', '-q');
  putInProject(world, at('staged'));
  world.git('add', '-A');
  putInProject(world, at('changed'));
  for (const name of Object.keys(at('changed'))) chmodSync(join(world.project, name), files[FILES.indexOf(name)].mode);
  symlinkSync('../a.txt', join(world.project, 'src/link'));
  return world;
}

test('any supported destructive command, really run, is undone byte for byte, and so is the undo', () => {
  const property = fc.property(workTree, single, (files, command) => {
    const world = build(files);
    try {
      const state = () => ({ tree: treeOf(world.project), git: gitStateOf(world) });
      const before = state();
      const agent = agentIn(world);
      agent.run(command);
      const after = state();
      const [{ undoId } = {}] = agent.events('changes');
      if (!undoId) return void expect(after).toEqual(before);
      const { stdout, stderr } = world.curfew(['undo', undoId, '--yes']);
      expect(stderr).toBe('');
      expect(state()).toEqual(before);
      const reverse = /curfew undo (\w+)/.exec(stdout)?.[1];
      if (reverse) world.curfew(['undo', reverse, '--yes']);
      expect(state()).toEqual(after);
    } finally {
      world.remove();
    }
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 4),
    numRuns: Number(process.env.RUNS ?? 20),
    endOnFailure: true,
  });
});
