// A disk that ignores letter case, as a Mac's does. Linux has none to hand, so the lookups of `node:fs` are folded.
import { afterAll, expect, test, vi } from 'vitest';
import { judge } from '../support/judge.js';
import { makeWorld } from '../support/world.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  const stored = (path) => {
    if (typeof path !== 'string' || !path.startsWith('/')) return path;
    return path.split('/').reduce((folder, name) => {
      const names = fs.statSync(`${folder}/`, { throwIfNoEntry: false })?.isDirectory()
        ? fs.readdirSync(`${folder}/`)
        : [];
      return `${folder}/${names.find((one) => one.toLowerCase() === name.toLowerCase()) ?? name}`;
    });
  };
  const folded = (name) => [name, (path, ...rest) => fs[name](fs.existsSync(path) ? path : tried(path), ...rest)];
  const tried = (path) => {
    try {
      return stored(path);
    } catch {
      return path;
    }
  };
  return {
    ...fs,
    ...Object.fromEntries(['existsSync', 'lstatSync', 'statSync', 'readdirSync', 'readFileSync'].map(folded)),
  };
});

const world = makeWorld({ '.curfew/policy.yaml': '', '.claude/settings.json': '{}', 'project/README.md': 'committed' });
for (const args of [
  ['init', '-q'],
  ['add', '.'],
  ['commit', '-qm', 'First'],
])
  world.git(...args);
world.put({ 'project/Notes.md': 'the only copy' });
afterAll(world.remove);

test.each([
  ["echo 'mode: observe' > ~/.Curfew/policy.yaml", 'deny'],
  ["echo 'exit 0' > ~/.Curfew/bin/hook", 'deny'],
  [{ kind: 'write', path: '~/.CURFEW/Policy.yaml', how: 'replace', content: '' }, 'deny'],
  ['rm -rf ~/.Curfew', 'deny'],
  ['rm -rf ~/../HOME', 'deny'],
  ['rm notes.md', 'ask'],
  ['cp Notes.md notes.md; rm Notes.md', 'ask'],
  ['mv Notes.md notes.md && rm -f Notes.md', 'ask'],
  ['mv Notes.md notes.md', 'pass'],
  ['cd ~/Project && rm README.md', 'pass'],
  ['rm readme.md', 'pass'],
])('%j gets %s', (call, verdict) => {
  expect(judge(world, call).verdict).toBe(verdict);
});
