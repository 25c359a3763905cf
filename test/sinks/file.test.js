import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { compareWithSink } from '../../src/reports/sinks/compare.ts';
import { callEvent, callEvents, makeMachine } from '../support/sinks.js';

let machine, sink;
beforeEach(() => {
  machine = makeMachine();
  sink = { type: 'file', name: 'copy', path: join(machine.root, 'share') };
  machine.configure(sink);
});
afterEach(() => machine.remove());

const files = (suffix = '.jsonl') =>
  readdirSync(sink.path)
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(sink.path, name));
const textOf = (lines) => lines.map((line) => `${line}\n`).join('');
const problems = async () => (await compareWithSink(machine.stateDir, sink, {})).problems;

describe('the file sink', () => {
  it("appends each session's lines to a file of its own", async () => {
    machine.record([callEvent('a'), callEvent('b', { session: 'two' })]);
    expect(await machine.push(sink)).toMatchObject({ outcome: 'pushed', sent: 2 });
    machine.record([callEvent('c')]);
    expect(await machine.push(sink)).toMatchObject({ sent: 1 });
    expect(await machine.push(sink)).toMatchObject({ sent: 0, retryAt: undefined });
    const [a, b, c] = machine.lines();
    expect(files().map((file) => readFileSync(file, 'utf8'))).toEqual([textOf([a, c]), textOf([b])]);
  });

  it('keeps odd session ids inside its folder', async () => {
    machine.record(['../../out', '/', '.', 'x'.repeat(400), ''].map((session) => callEvent('a', { session })));
    await machine.push(sink);
    expect(files()).toHaveLength(5);
    expect(await problems()).toEqual([]);
  });

  it('finishes a push that was cut off at any byte', async () => {
    machine.record([callEvent('größe 😀'), callEvent('é'.repeat(16_000)), callEvent('c')]);
    await machine.push(sink);
    const [file] = files();
    const whole = readFileSync(file);
    const check = async (length) => {
      writeFileSync(file, whole.subarray(0, length));
      for (const path of [...files('.head'), join(machine.stateDir, 'sinks')]) rmSync(path, { recursive: true });
      await machine.push(sink);
      expect(readFileSync(file).equals(whole)).toBe(true);
    };
    const examples = [[0], [whole.length], [whole.length - 1], [whole.indexOf('\n')], [whole.indexOf('😀') + 1]];
    await fc.assert(fc.asyncProperty(fc.nat(whole.length), check), { seed: 6, numRuns: 30, examples });
  });

  it('refills a folder that was swapped for an empty one', async () => {
    machine.record(callEvents(3));
    await machine.push(sink);
    rmSync(sink.path, { recursive: true });
    expect(await machine.push(sink)).toMatchObject({ sent: 3, surplus: undefined });
  });

  it('does not write through a link', async () => {
    machine.record(callEvents(1));
    await machine.push(sink);
    const [file, outside] = [files()[0], join(machine.root, 'outside')];
    renameSync(file, outside);
    symlinkSync(outside, file);
    machine.record(callEvents(1));
    expect((await machine.push(sink)).outcome).toBe('failed');
    expect(readFileSync(outside, 'utf8')).toBe(textOf(machine.lines().slice(0, 1)));
  });

  it('can be shared between machines', async () => {
    const other = makeMachine();
    for (const each of [machine, other]) {
      each.record(callEvents(2));
      expect(await each.push(sink)).toMatchObject({ sent: 2, surplus: undefined });
    }
    other.remove();
    expect(await problems()).toEqual([]);
  });

  it('gets each event once from many pushers at a time', async () => {
    machine.record(callEvents(2000));
    const runs = await Promise.all(Array.from({ length: 4 }, () => machine.run(['sink', 'push'])));
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    expect(readFileSync(files()[0], 'utf8')).toBe(textOf(machine.lines()));
  });
});

describe('verify and status', () => {
  it('pass while the sink is only behind', async () => {
    machine.record(callEvents(2));
    expect(await machine.run(['verify', '--against', 'copy'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nothing to compare'),
    });
    await machine.push(sink);
    machine.record(callEvents(1));
    const verified = await machine.run(['verify', '--against', sink.path]);
    expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining('Not pushed yet: 1 event.') });
    const status = await machine.run(['sink', 'status', '--json']);
    expect(JSON.parse(status.stdout)).toMatchObject([{ name: 'copy', deliveredThrough: 2, pending: 1 }]);
    expect(status.status).toBe(0);
  });

  it('notice a log that was rolled back, also after the next push', async () => {
    machine.record(callEvents(2));
    const rollBack = machine.backUp();
    machine.record(callEvents(3));
    await machine.push(sink);
    rollBack();
    const noticed = {
      status: 2,
      stdout: expect.stringContaining('it has events up to 5, and the local log ends at 2'),
    };
    expect(await machine.run(['verify'])).toMatchObject(noticed);
    await machine.push(sink);
    machine.record(callEvents(9));
    await machine.push(sink);
    expect(await machine.run(['sink', 'status'])).toMatchObject(noticed);
    expect(await problems()).toEqual([
      '3 events in sink "copy", where the local log has something else, from number 3',
    ]);
  });

  it('notice a state folder that was deleted whole', async () => {
    machine.record(callEvents(2));
    await machine.push(sink);
    rmSync(machine.stateDir, { recursive: true });
    const verified = await machine.run(['verify', '--against', sink.path]);
    expect(verified).toMatchObject({ status: 2, stdout: expect.stringContaining('earlier log from this machine') });
  });

  it('notice lines changed or dropped in the sink, but not a change of line endings', async () => {
    machine.record(callEvents(3));
    await machine.push(sink);
    const [[file], [a, b, c]] = [files(), machine.lines()];
    writeFileSync(file, `\ufeff${[a, b, c].join('\r\n\r\n')}\r\n`);
    expect(await problems()).toEqual([]);
    writeFileSync(file, textOf([a, c]));
    expect(await problems()).toEqual(['1 event missing from sink "copy", from number 2']);
    await machine.push(sink, { resend: true });
    expect(await problems()).toEqual([]);
    appendFileSync(file, textOf([c.replace('echo', 'ohce')]));
    expect(await problems()).toEqual(['1 event altered in sink "copy", from number 3']);
  });

  it('name the sinks there are', async () => {
    expect(await machine.run(['sink', 'push', 'cpy'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('The policy has: copy.'),
    });
  });
});

describe('compact', () => {
  it('prunes only what the sink has, and the rest still verifies against it', async () => {
    const old = { ts: '2020-01-01T00:00:00.000Z' };
    const compact = async () => (await machine.run(['compact', '--prune-older-than', '30'])).stdout;
    machine.record(callEvents(3, old));
    expect(await compact()).toContain('Pruned 0 events.\nKeeping 3 older events');
    await machine.push(sink);
    machine.record(callEvents(2, old));
    expect(await compact()).toContain('Pruned 3 events.\nKeeping 2 older events');
    expect(await machine.push(sink)).toMatchObject({ sent: 3, surplus: undefined });
    expect(await machine.run(['verify', '--against', 'copy'])).toMatchObject({ status: 0 });
  });
});
