// Unpacks what a release stored into a throw-away world, as if it had been written there a minute ago.
// The formats and hashes here are those of 0.1.0, and must not follow the source.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Database } from '../../src/base/sqlite.ts';
import { makeWorld } from './world.js';

const CHECKOUT = resolve(import.meta.dirname, '../..');
const ARCHIVE = join(CHECKOUT, 'test/fixtures/released/0.1.0.tar.gz');
const MINUTE_MS = 60_000;

/** The log, its export and the sink's copy are signed, so they go on naming the home folder of the capture. */
const TEXT_WITH_PATHS =
  /^(\.claude\/|project\/\.git\/config$|\.curfew\/(approvals\/|authors\/|bin\/(un)?hook$|installation|polic))/;

/**
 * The world of test/fixtures/released/scenario.mjs, with this checkout installed where the release was.
 * `captured` holds the ids of its snapshots and its approval. Call `remove` when done.
 */
export function releasedWorld() {
  const world = makeWorld();
  // With -m, files are dated now, and 0.1.0 takes the age of approvals and authorship from those dates.
  execFileSync('tar', ['-xzmf', ARCHIVE, '--no-same-owner', '-C', world.home]);
  const captured = JSON.parse(readFileSync(join(world.home, 'captured.json'), 'utf8'));
  const stateDir = join(world.home, '.curfew');
  const places = { [captured.package]: CHECKOUT, [captured.node]: process.execPath, [captured.home]: world.home };
  const anyPlace = new RegExp(Object.keys(places).join('|'), 'g');
  const relocate = (text) => text.replace(anyPlace, (place) => places[place]);
  const minutesSince = Math.floor((Date.now() - captured.at) / MINUTE_MS) - 1;

  for (const path of filesIn(world.home))
    if (TEXT_WITH_PATHS.test(relative(world.home, path))) editFile(path, relocate);
  renameHashedFiles(world, captured.home, relocate);
  moveApprovals(stateDir, minutesSince * MINUTE_MS);
  moveAuthorship(stateDir, minutesSince);
  moveSnapshots(stateDir, captured.home, world.home, minutesSince * MINUTE_MS);
  return { ...world, stateDir, captured };
}

const digest = (algorithm, text) => createHash(algorithm).update(text).digest('hex');
const editFile = (path, edit) => writeFileSync(path, edit(readFileSync(path, 'utf8')));
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Files that are named by the hash of a path. */
function renameHashedFiles(world, oldHome, relocate) {
  const authors = (path) => `authors/v1/files/${digest('sha1', path)}`;
  const policy = (kind) => (path) => `policies/${kind}/${digest('sha256', path).slice(0, 32)}.json`;
  const sink = (suffix) => (path) => `sinks/copy-${digest('sha256', `copy file ${path}`).slice(0, 12)}.${suffix}`;
  const named = [
    [authors, 'project/plan.txt'],
    [authors, 'project/src/app.js'],
    [policy('trusted'), 'project/.curfew.yaml'],
    [policy('compiled'), 'project/.curfew.yaml'],
    [policy('compiled'), '.curfew/policy.yaml'],
    [sink('json'), 'audit-copy'],
    [sink('lock'), 'audit-copy'],
  ];
  for (const [nameOf, path] of named) {
    const old = join(oldHome, path);
    renameSync(join(world.home, '.curfew', nameOf(old)), join(world.home, '.curfew', nameOf(relocate(old))));
  }
}

/** The fingerprint of `[tool, cwd, { command }]`, which is hashed from its last item to its first. */
function callKeyOf({ tool, cwd, input }) {
  const strings = (...texts) => texts.map((text) => `string ${text.length} ${text}`).join('');
  return digest('sha256', `list 3 map 1 ${strings(input.command, 'command', '2', cwd, '1', tool, '0')}`).slice(0, 40);
}

function moveApprovals(stateDir, laterMs) {
  for (const path of filesIn(join(stateDir, 'approvals'))) {
    const request = JSON.parse(readFileSync(path, 'utf8'));
    const callKey = callKeyOf(request);
    const at = new Date(Date.parse(request.at) + laterMs).toISOString();
    writeFileSync(path, JSON.stringify({ ...request, at, callKey }));
    renameSync(path, join(dirname(path), `${callKey}.${request.id}.json`));
  }
}

/** The times at which the agent's programs ran, which are filed by the minute. */
function moveAuthorship(stateDir, minutes) {
  const [spans, calls] = ['spans', 'calls'].map((kind) => filesIn(join(stateDir, 'authors/v1', kind)));
  for (const path of [...spans, ...calls])
    editFile(path, (text) => text.replace(/(?<="(?:from|to)":)\d+/g, (time) => Number(time) + minutes * MINUTE_MS));
  // By way of another name, as one minute's file may be moving to the name of the next.
  for (const path of spans) renameSync(path, `${path}.old`);
  for (const path of spans) renameSync(`${path}.old`, join(dirname(path), `${Number(basename(path)) + minutes}`));
}

function moveSnapshots(stateDir, oldHome, home, laterMs) {
  const index = new Database(join(stateDir, 'undo/index.db'));
  const paths = 'project = replace(project, ?1, ?2), manifest = replace(manifest, ?1, ?2)';
  index.run(`UPDATE snapshots SET ${paths}, time = time + ?3`, oldHome, home, laterMs);
  index.run('UPDATE snapshots SET bytes = length(manifest)');
  index.run('UPDATE clock SET time = time + ?', laterMs);
  index.close();
}
