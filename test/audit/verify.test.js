import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chainedLine, ORIGIN } from '../../src/state/log/chain.ts';
import { ChainCheck } from '../../src/state/log/chain-check.ts';
import { LogKey } from '../../src/state/log/head.ts';
import { sealLine } from '../../src/state/log/verify/seal.ts';
import { LogWriter } from '../../src/state/log/write/writer.ts';
import { prompt, shell } from '../support/events.js';
import { scratchLog } from './scratch.js';

const sixEvents = () =>
  scratchLog(...[1, 2, 3, 4, 5, 6].map((n) => shell(`echo ${n}`, { session: n % 2 ? 'odd' : 'even' })));

/** What someone who knows the format but lacks the key can do. */
function rechained(lines) {
  let prev = ORIGIN;
  return lines.map((old) => {
    const { hash: _, ...event } = JSON.parse(old.replace('echo 2', 'echo X'));
    const { hash, line } = chainedLine({ ...event, prev });
    prev = hash;
    return line;
  });
}

describe('the store', () => {
  test.each([
    [
      'an edited event',
      (log) => log.sql("UPDATE events SET line = replace(line, 'echo 3', 'echo X')"),
      /event 3 is altered/,
    ],
    ['an edited column', (log) => log.sql("UPDATE events SET verdict = 'deny' WHERE seq = 2"), /event 2 is altered in/],
    ['a removed event', (log) => log.sql('DELETE FROM events WHERE seq = 3'), /event 3 is missing/],
    ['a removed start', (log) => log.sql('DELETE FROM events WHERE seq < 3'), /events 1 to 2 are missing/],
    ['a cut tail', (log) => log.sql('DELETE FROM events WHERE seq > 4'), /cut: it ends at event 4/],
    [
      'a removed session',
      (log) => log.sql("DELETE FROM events WHERE session = 'odd'; DELETE FROM sessions WHERE id = 'odd'"),
      /event 3 is missing/,
    ],
    ['a hidden session', (log) => log.sql("DELETE FROM sessions WHERE id = 'odd'"), /session odd/],
    ['emptied tallies', (log) => log.sql('DELETE FROM tallies'), /tallies table/],
    ['a finding that was added', (log) => log.sql("INSERT INTO findings VALUES ('x', 2, 'high')"), /findings table/],
    ['an emptied word index', (log) => log.sql('UPDATE search_progress SET through = 99'), /search table/],
    ['a missing head', (log) => rmSync(log.head), /head is missing/],
    ['an emptied head', (log) => writeFileSync(log.head, ''), /head is missing/],
    ['a missing key', (log) => rmSync(log.key), /key is missing/],
    ['a deleted database', (log) => rmSync(log.path), /deleted or emptied/],
    ['an emptied database', (log) => writeFileSync(log.path, ''), /deleted or emptied/],
    ['a deleted database and head', (log) => [log.path, log.head].map((path) => rmSync(path)), /head is missing/],
    ['a database of junk', (log) => writeFileSync(log.path, 'junk'.repeat(2000)), /damaged/],
    [
      'a cut tail with a head to match',
      (log) => {
        log.sql('DELETE FROM events WHERE seq > 4');
        const head = JSON.parse(readFileSync(log.head));
        const { mac } = log.sql((db) => db.get('SELECT mac FROM events WHERE seq = 4'));
        writeFileSync(log.head, JSON.stringify({ ...head, seq: 4, hash: log.events()[3].hash, mac }));
      },
      /head was not signed/,
    ],
    [
      're-chaining without the key',
      (log) => {
        const lines = rechained(log.exported().slice(0, -1));
        log.sql((db) => lines.map((line, at) => db.run('UPDATE events SET line = ? WHERE seq = ?', line, at + 1)));
      },
      /events 2 to 6 are not signed/,
    ],
    [
      'a forged event at the end',
      (log) => {
        const { hash: prev, ...last } = log.events().at(-1);
        const { line } = chainedLine({ ...last, seq: 7, id: 'x', prev });
        log.sql((db) =>
          db.run(
            "INSERT INTO events SELECT 7, 'x', ts, session, kind, action, verdict, mac, ? FROM events WHERE seq = 6",
            line,
          ),
        );
      },
      /event 7 is not signed/,
    ],
  ])('shows %s, also after later appends and in an export', async (_, tamper, problem) => {
    const log = sixEvents();
    expect(log.problems()).toBe('');
    tamper(log);
    expect(log.problems()).toMatch(problem);
    log.append(prompt('later'));
    log.append(prompt('later still'));
    expect(log.problems()).toMatch(problem);
    expect((await log.verifyText(log.exported().join('\n'))).problems.join()).toMatch(problem);
    expect(log.events().filter(({ kind }) => kind === 'break').length).toBeLessThan(2);
  });

  test('a head that a crash or power cut left behind is not tampering', () => {
    const log = sixEvents();
    const old = readFileSync(log.head);
    log.append(prompt('a'), prompt('b'));
    writeFileSync(log.head, old);
    expect(log.problems()).toBe('');
    log.append(prompt('c'));
    expect(log.problems()).toBe('');
    expect(JSON.parse(readFileSync(log.head)).seq).toBe(9);
  });

  test('a power cut that loses what was not yet synced is not tampering', () => {
    const [log, afterCut] = [sixEvents(), sixEvents()];
    const writer = new LogWriter(log.path, { resident: true });
    writer.append([prompt('only in the write-ahead log')]);
    for (const file of ['path', 'head', 'key']) copyFileSync(log[file], afterCut[file]);
    writer.close();
    expect([afterCut.problems(), afterCut.events().length]).toEqual(['', 6]);
    expect(JSON.parse(readFileSync(log.head)).seq).toBe(7);
  });

  test('a first start that was killed before its key was written is not tampering', () => {
    const log = scratchLog();
    log.append();
    rmSync(log.key);
    log.append(prompt('a'));
    expect(log.problems()).toBe('');
  });

  test('a damaged database is set aside as it was', () => {
    const log = sixEvents();
    const damaged = readFileSync(log.path).fill(7, 200);
    writeFileSync(log.path, damaged);
    expect(log.append(prompt('a'))).toEqual([8]);
    const aside = readdirSync(log.state).filter((name) => /damaged.*\d$/.test(name));
    expect(aside.map((name) => readFileSync(join(log.state, name)).equals(damaged))).toEqual([true]);
  });

  test('any text at all verifies', () => {
    const log = scratchLog();
    const text = fc.string({
      unit: fc.oneof(fc.nat(0xffff).map(String.fromCharCode), fc.constantFrom('\0', '\ud800', '\u2028', '😀', '"')),
    });
    const events = fc.sample(fc.tuple(text, text, text), { seed: 2, numRuns: 150 });
    log.append(
      ...events.flatMap(([session, tool, words]) => [
        prompt(words, { session, project: tool }),
        shell('x', { session, tool }),
      ]),
    );
    expect(log.problems()).toBe('');
  });
});

describe('an export', () => {
  const elsewhere = (log) => join(log.world.temp, 'none.db');

  test('verifies without the key, as an editor may have saved it', async () => {
    const log = sixEvents();
    const saved = `\ufeff${log.exported().join('\r\n')}\r\n\r\n`;
    expect(await log.verifyText(saved, elsewhere(log))).toMatchObject({ events: 6, problems: [] });
  });

  test('names the cause when the file is something else, or was converted', async () => {
    const log = sixEvents();
    const lines = log.exported();
    const text = lines.join('\n');
    const indented = lines.map((line) => JSON.stringify(JSON.parse(line), null, 2)).join('\n');
    for (const other of [readFileSync(log.path), gzipSync(text), Buffer.from(text, 'utf16le'), indented])
      await expect(log.verifyText(other)).rejects.toMatchObject({
        exitCode: 2,
        message: expect.stringContaining('No line of'),
      });
  });

  test('of one session counts the lines that are no events, and gives them no number', async () => {
    const log = sixEvents();
    const lines = log.exported('odd').toSpliced(1, 1, 'one', 'two');
    const { problems } = await log.verifyText(lines.join('\n'));
    expect(problems).toEqual(['lines that are not events: 2', 'it was sealed with 3 events, and holds 4']);
  });

  test('verifies with the shell script in the manual', () => {
    const log = sixEvents();
    const script = /```sh\n(prev=[^`]*)```/.exec(
      readFileSync(join(import.meta.dirname, '../../docs/log.md'), 'utf8'),
    )[1];
    const run = (lines) => {
      writeFileSync(join(log.world.temp, 'audit.jsonl'), `${lines.join('\n')}\n`);
      return execFileSync('bash', ['-c', script], { cwd: log.world.temp, encoding: 'utf8' });
    };
    expect(run(log.exported())).toBe('');
    expect(run(log.exported().toSpliced(2, 1))).toMatch(/broken/);
  });

  test.each([undefined, 'odd'])('of %s shows any line that is removed, repeated, moved or changed', async (session) => {
    const log = sixEvents();
    const lines = log.exported(session);
    expect((await log.verifyText(lines.join('\n'))).problems).toEqual([]);
    const variants = lines.flatMap((line, at) => [
      lines.toSpliced(at, 1),
      lines.toSpliced(at, 0, line),
      lines.toSpliced(at, 1).toSpliced((at + 1) % lines.length, 0, line),
      lines.with(at, line.replace('"v":1', '"v":0')),
      [...lines.slice(0, at), line.slice(0, 90)],
      lines.slice(0, at),
    ]);
    const faultsIn = (variant) =>
      log.verifyText(variant.join('\n'), elsewhere(log)).then(
        ({ problems }) => problems,
        ({ message }) => message.match(/^No line of/) ?? [],
      );
    for (const variant of variants) expect(await faultsIn(variant)).not.toEqual([]);
  });

  test('shows re-chaining, under the old seal or a new one', async () => {
    const log = sixEvents();
    const lines = rechained(log.exported().slice(0, -1));
    const chain = new ChainCheck();
    for (const line of lines) chain.add(line);
    const problemsWith = async (seal) => (await log.verifyText([...lines, seal].join('\n'))).problems.join();
    expect(await problemsWith(log.exported().at(-1))).toMatch(/not the events that were sealed/);
    expect(await problemsWith(sealLine(LogKey.random(), chain, []))).toMatch(/another key/);
  });
});

test('the command exits with 0 or 2, and refuses a newer format', () => {
  const log = sixEvents();
  const { curfew, project } = log.world;
  writeFileSync(join(project, 'a.jsonl'), curfew(['export', '--session', 'od']).stdout);
  expect(curfew(['verify'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Intact: 6 events') });
  expect(curfew(['verify', 'a.jsonl'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Intact: 3 events'),
  });
  expect(curfew(['verify', 'b.jsonl'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Cannot read b.jsonl'),
  });
  log.sql('DELETE FROM events WHERE seq = 6');
  expect(curfew(['verify']).status).toBe(2);
  log.sql('PRAGMA user_version = 2');
  expect(curfew(['list'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Upgrade Curfew') });
});
