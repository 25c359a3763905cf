// The caps, and a store that is full, old, unwritable or from the future.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentIn } from './agent.js';
import { workbench } from './support.js';

const policy = 'undo: { max_call_mb: 1, max_total_mb: 2 }';
const noise = (kb) => randomBytes(kb * 512).toString('hex');

test('a file past the caps is named at the start and by doctor, and destroying it asks', () => {
  const { agent, curfew } = workbench({ policy, unsaved: { 'film.raw': noise(1500) } });
  expect(agent.send('SessionStart', { source: 'startup' }).toUser).toMatch(
    /^Curfew is on.\nUndo does not cover 1 file.*film.raw/,
  );
  expect(curfew('doctor').stdout).toMatch(/note +Undo: Undo does not cover 1 file/);
  expect(agent.bash('echo > film.raw')).toMatchObject({
    verdict: 'ask',
    reason: expect.stringMatching(/cannot be undone.*film.raw/),
  });
});

test('a file past the caps can be moved back, and its loss is owned up to', () => {
  const film = noise(1500);
  const { agent, undo, text } = workbench({ policy, unsaved: { 'film.raw': film } });
  agent.hidden('mv film.raw moved.raw');
  expect(undo('--session').status).toBe(0);
  expect([text('film.raw') === film, text('moved.raw')]).toEqual([true, undefined]);
  expect(agent.hidden('rm film.raw').after.toUser).toContain('To get what could be saved back');
  const { status, stdout, stderr } = undo();
  expect([status, stdout.includes('Done')]).toEqual([1, false]);
  expect(stderr).toContain('film.raw: it was past the caps');
});

test("the agent's own large file just goes", () => {
  const { agent } = workbench({ policy });
  agent.run('head -c 1500000 /dev/urandom > own.raw');
  expect(agent.verdict('rm own.raw')).toBe('pass');
});

test("many edits of a large file never ask, and its original and the turn's start outlast the versions between", () => {
  const original = noise(400);
  const { agent, undo, text, sql } = workbench({ policy, unsaved: { big: original } });
  for (let edit = 0; edit < 20; edit++) {
    if (edit === 10) agent.prompt('go on');
    expect(agent.write('big', `v${edit};${original}`).verdict).toBe('pass');
  }
  expect(sql('SELECT bytes FROM usage')[0].bytes).toBeLessThanOrEqual(2 * 2 ** 20);
  expect(undo('--turn').status).toBe(0);
  expect(text('big').slice(0, 3)).toBe('v9;');
  expect(undo('--session').status).toBe(0);
  expect(text('big') === original).toBe(true);
});

test("the user's originals never make way while they are recent", () => {
  const { agent, put, sql, undo, text, listed } = workbench({ policy });
  for (const name of ['one', 'two']) {
    put({ [name]: noise(900) });
    expect(agent.run(`echo > ${name}`).verdict).toBe('pass');
  }
  put({ three: noise(900) });
  expect(agent.verdict('echo > three')).toBe('ask');
  sql('UPDATE clock SET elapsed = elapsed + 8 * 86400000');
  expect(agent.run('echo > three').verdict).toBe('pass');
  undo(listed().find(({ summary }) => summary === 'echo > two').id);
  expect(text('two')).toHaveLength(900 * 1024);
});

test('a call that is held back makes nothing make way', () => {
  const { world, agent, put, undo, text } = workbench({ policy: 'undo: { max_total_mb: 3 }' });
  agent.hidden('head -c 2000000 /dev/urandom > own');
  agent.run('rm own');
  put({ 'data.bin': noise(2000) });
  expect(agentIn(world, { mode: 'dontAsk' }).verdict('rm data.bin')).toBe('deny');
  expect(undo().status).toBe(0);
  expect(text('own')).toBeDefined();
});

test('--prune drops the versions within a turn, and keeps the rest', () => {
  const { agent, curfew, undo, text } = workbench();
  for (let edit = 0; edit < 4; edit++) agent.write('notes/ideas.md', noise(1024));
  expect(curfew('undo', '--prune').stdout).toBe('The checkpoints took 4.0 MB, and now take 1.0 MB.\n');
  expect(undo()).toMatchObject({ status: 1, stderr: expect.stringContaining('not in the store') });
  expect(undo('--session').status).toBe(0);
  expect(text('notes/ideas.md')).toBe('mine\n');
});

test('old checkpoints go, with all that they held', () => {
  const { agent, sql, listed } = workbench();
  agent.run('rm -r notes');
  sql('UPDATE clock SET elapsed = elapsed + 31 * 86400000');
  expect(listed()).toEqual([]);
  expect(['contents', 'files', 'mirrors'].flatMap((table) => sql(`SELECT * FROM ${table}`))).toEqual([]);
});

test('a checkpoint that fails refuses nothing by itself, and the report says that the call was not covered', () => {
  const { agent, curfew } = workbench();
  mkdirSync(join(agent.stateDir, 'undo/index.db'), { recursive: true });
  expect(agent.send('SessionStart', { source: 'startup' }).toUser).toContain('Undo does not cover this project');
  expect([agent.hidden('true').verdict, agent.verdict('echo > app.txt')]).toEqual(['pass', 'pass']);
  expect(curfew('report').stdout).toContain('not covered by a checkpoint');
  expect(agent.bash('echo > notes/ideas.md')).toMatchObject({
    verdict: 'ask',
    reason: expect.stringContaining('cannot be undone'),
  });
});

test('a saved copy that was damaged is not put back', () => {
  const { agent, undo, text, sql } = workbench();
  agent.run('echo new > notes/ideas.md');
  sql("UPDATE data SET bytes = x'0000000000'");
  expect(undo()).toMatchObject({ status: 1, stderr: expect.stringContaining('is damaged') });
  expect(['notes/ideas.md', 'notes/.curfew-undo'].map(text)).toEqual(['new\n', undefined]);
});

test('a damaged store is set aside, and saving goes on', () => {
  const { agent, undo, text } = workbench();
  agent.hidden('true');
  const file = join(agent.stateDir, 'undo/index.db');
  writeFileSync(file, readFileSync(file).fill(1, 0, 4096));
  expect(agent.hidden('rm -r notes').toUser).toMatch(/damaged.*undo.damaged-/);
  undo();
  expect(text('notes/ideas.md')).toBe('mine\n');
});

test('a store from a newer version is refused', () => {
  const { agent, curfew, sql } = workbench();
  agent.run('rm -r notes');
  sql('PRAGMA user_version = 99');
  expect(curfew('undo', '--list').stderr).toContain('newer Curfew');
});
