// Searching what is committed: its cost against `git diff --cached`, and its false stops on node_modules.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { DOTENV, TOKEN } from '../test/secrets/values.js';
import { makeWorld } from '../test/support/world.js';
import { interleave, median, reportRatio } from './measure.mjs';

const CHANGED = 1000;
const MODULES = resolve('node_modules');
const sources = readdirSync(MODULES, { recursive: true, withFileTypes: true })
  // Caches of the test runner hold the very values that are looked for.
  .filter((entry) => entry.isFile() && !entry.parentPath.startsWith(`${MODULES}/.`))
  .map((entry) => join(entry.parentPath, entry.name));
const code = sources.filter((path) => /\.[jt]s$/.test(path)).sort();
const sample = Array.from({ length: CHANGED }, (_, at) =>
  readFileSync(code[Math.floor((at * code.length) / CHANGED)], 'utf8').slice(0, 50_000),
);

const world = makeWorld({ 'project/.gitignore': '.env\n', 'project/.env': DOTENV });
const outfile = `${world.temp}/judge.cjs`;
buildSync({
  entryPoints: ['test/support/judge.js'],
  outfile,
  bundle: true,
  platform: 'node',
  define: { 'import.meta.url': '__filename' },
});
const { judge } = createRequire(import.meta.url)(outfile);
const stops = (command) => judge(world, command).findings.filter(({ rule }) => rule === 'commit-secret');

async function timeCommit(label, change) {
  world.put(Object.fromEntries(sample.map((text, at) => [`project/src/${at % 50}/${at}.js`, change(text)])));
  world.git('add', '-A');
  const { ours, git } = await interleave(11, {
    ours: () => stops('git commit -m change'),
    git: () => execFileSync('git', ['diff', '--cached'], { cwd: world.project, env: world.env, maxBuffer: 2 ** 30 }),
  });
  console.log(`  ${label}: ${median(ours).toFixed(0)} ms, git ${median(git).toFixed(0)} ms`);
  reportRatio(`${label}, against git diff --cached`, median(ours) / median(git), { atMost: 3 });
  world.git('commit', '-qm', label);
}

world.git('init', '-q');
await timeCommit(`${CHANGED} new files`, (text) => text);
await timeCommit(`${CHANGED} edited files`, (text) => `${text.replace(/\bconst\b/g, 'let')}\n// edited\n`);

// Each batch also holds one token, so that a search which did not run cannot pass for a clean one.
const BATCH = 1000;
const stopped = [];
for (let from = 0; from < sources.length; from += BATCH) {
  rmSync(`${world.project}/src`, { recursive: true });
  const batch = sources.slice(from, from + BATCH);
  for (const path of batch)
    cpSync(path, `${world.project}/src/${path.slice(MODULES.length).replaceAll('node_modules', 'm')}`);
  world.put({ 'project/src/control.js': TOKEN });
  const [{ evidence }] = stops('git add -f src && git commit -m vendor').slice(-1);
  const named = evidence.replace('commits secrets: ', '').split(', ');
  if (!named.some((name) => name.startsWith('src/control.js')))
    throw new Error(`the control was not named: ${evidence}`);
  stopped.push(...named.filter((name) => !name.startsWith('src/control.js')));
  stopped.push(...stops('git add -f src').map((finding) => finding.evidence));
}
console.log(`  ${stopped.length} false stops in ${sources.length} files of node_modules`, ...stopped);
world.remove();
