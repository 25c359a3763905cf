import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findEvents } from '../../src/state/log/read/queries.ts';
import { compactLog } from '../../src/state/log/verify/compact.ts';
import { verifyStore } from '../../src/state/log/verify/verify.ts';
import { prompt, shell } from '../support/events.js';
import { scratchLog } from './scratch.js';

const LONG_AGO = '2001-01-01T00:00:00.000Z';

/** 100 old events, a session that spans the cut, and an event from a clock that jumped back. */
const agedLog = () =>
  scratchLog(
    ...Array.from({ length: 99 }, () => shell('echo bygone', { session: 'old', ts: LONG_AGO })),
    prompt('first', { ts: LONG_AGO }),
    prompt('recent'),
    prompt('misdated', { ts: LONG_AGO }),
  );

test('pruning is recorded, leaves no trace of the text, and keeps the log and its exports verifiable', async () => {
  const log = agedLog();
  const { pruned, bytesBefore, bytesAfter } = await compactLog(log.path, { olderThanDays: 30 });
  expect([pruned, bytesAfter < bytesBefore]).toEqual([100, true]);
  expect(log.events()).toMatchObject([
    { text: 'recent' },
    { text: 'misdated' },
    { kind: 'prune', through: 100, events: 100 },
  ]);
  expect(readFileSync(log.path).includes('bygone')).toBe(false);
  expect(
    log.read((reader) => [reader.sessions().length, findEvents(reader, { text: 'recent', limit: 5 }).length]),
  ).toEqual([1, 1]);
  log.append(prompt('after'));
  expect(log.problems()).toBe('');
  for (const session of [undefined, 's1'])
    expect((await log.verifyText(log.exported(session).join('\n'))).problems).toEqual([]);

  log.sql('DELETE FROM events WHERE seq = 101');
  expect(log.problems()).toBe('event 101 is missing');
});

test('a dry run changes nothing', async () => {
  const log = agedLog();
  expect(log.world.curfew(['compact', '--prune-older-than', '30', '--dry-run']).stdout).toContain(
    'Would prune 100 events',
  );
  expect(log.events()).toHaveLength(102);
});

test('what a sink has not received stays', async () => {
  const log = agedLog();
  expect(await compactLog(log.path, { olderThanDays: 30, deliveredThrough: 40 })).toMatchObject({
    pruned: 40,
    undelivered: 60,
  });
  expect([log.events()[0].seq, log.problems()]).toEqual([41, '']);
});

test('pruning cannot wash tampering away unnoticed', async () => {
  const log = agedLog();
  rmSync(log.head);
  await expect(compactLog(log.path, { olderThanDays: 0 })).rejects.toThrow(/--accept-damage/);
  await compactLog(log.path, { olderThanDays: 0, acceptDamage: true });
  expect(verifyStore(log.path)).toMatchObject({
    events: 1,
    problems: [],
    notes: expect.arrayContaining([expect.stringContaining('head is missing')]),
  });
});
