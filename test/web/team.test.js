// `curfew serve --db` against a real PostgreSQL, which three machines push to.
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { SETUP_SQL } from '../../src/reports/sinks/postgres/schema.ts';
import { hasPostgres, PASSWORD, startPostgres } from '../support/postgres.js';
import { callEvent, callEvents, denialEvent, makeMachine } from '../support/sinks.js';
import { hasBrowser, launchBrowser, openTab } from './browser.js';
import { startServe } from './server.js';

describe.skipIf(!hasPostgres)("a team's dashboard", () => {
  const env = { CURFEW_POSTGRES_PASSWORD: PASSWORD };
  const LABELS = ['ana@laptop', 'bo@<b>desk</b>', 'ci'];
  let postgres, db, machines, server;

  function send(index, events) {
    machines[index].record(events);
    const sink = { type: 'postgres', name: 'team', url: db.writerUrl, passwordEnv: 'CURFEW_POSTGRES_PASSWORD' };
    return machines[index].push({ ...sink, machine: LABELS[index] }, { env });
  }

  beforeAll(async () => {
    postgres = await startPostgres();
    db = await postgres.createDatabase(SETUP_SQL);
    machines = LABELS.map(() => makeMachine());
    await send(0, [{ kind: 'prompt', session: 'one', text: 'Fix checkout' }, denialEvent('wipes the home folder')]);
    machines[1].record(callEvents(3));
    const log = new Database(machines[1].logPath);
    log.exec('DELETE FROM events WHERE seq = 2');
    log.close();
    await send(1, [callEvent('npm run build')]);
    await send(2, [callEvent('npm test', { session: 'old', ts: '2020-01-01T00:00:00.000Z' })]);
    await db.sql("UPDATE curfew.machines SET last_seen = now() - interval '25 hours' WHERE name = 'ci'");
    server = await startServe(machines[0], ['--db', db.readerUrl], env);
  });
  afterAll(async () => {
    await server.stop();
    await postgres.remove();
    for (const machine of machines) machine.remove();
  });

  it('shows whose chain broke and who fell silent', async () => {
    expect((await server.api('status')).machines).toMatchObject([
      { id: '1', person: 'ana', name: 'laptop', chain: 'intact', silent: false },
      { id: '2', person: 'bo', chain: 'broken', problems: ['event 2 never arrived'] },
      { id: '3', name: 'ci', chain: 'intact', silent: true },
    ]);
    const patient = await startServe(machines[0], ['--db', db.readerUrl, '--silent-after', '72'], env);
    const status = await patient.api('status').finally(patient.stop);
    expect(status.machines.map(({ silent }) => silent)).toEqual([false, false, false]);
  });

  it('keeps apart two sessions of one id, and orders them by time rather than arrival', async () => {
    const { rows } = await server.api('sessions');
    expect(rows.map(({ machine, id }) => `${machine} ${id}`)).toEqual(['2 one', '1 one', '3 old']);
    const { report } = await server.api('session', { machine: '1', session: 'one' });
    expect(report.totals).toMatchObject({ actions: 1, stopped: 1 });
  });

  it('narrows every view to one machine', async () => {
    const on = async (machine) => [
      (await server.api('sessions', { machine })).rows.length,
      (await server.api('events', { machine, q: 'npm' })).rows.length,
      (await server.api('findings', { machine })).rows.length,
      (await server.api('overview', { machine })).rules.length,
    ];
    expect(await on('')).toEqual([3, 2, 1, 1]);
    expect(await on('1')).toEqual([1, 0, 1, 1]);
    expect(await on('2')).toEqual([1, 1, 0, 0]);
    for (const unknown of ['0', '9', "1' OR '1", '9'.repeat(30)]) expect(await on(unknown)).toEqual([0, 0, 0, 0]);
  });

  it("shows no file of the server's own machine", async () => {
    expect(await server.api('diffs', { machine: '1', session: 'one', path: '/' })).toEqual({ diffs: [], isCut: false });
  });

  it('says why it cannot start', async () => {
    const start = (url, password = PASSWORD) =>
      startServe(machines[0], ['--db', url], { CURFEW_POSTGRES_PASSWORD: password });
    await expect(start(db.writerUrl)).rejects.toThrow('granted curfew_reader');
    await expect(start(db.readerUrl, 'wrong')).rejects.toThrow(
      /password authentication failed.*CURFEW_POSTGRES_PASSWORD/,
    );
    await expect(start((await postgres.createDatabase()).readerUrl)).rejects.toThrow('curfew sink setup');
    await expect(start('audit.db')).rejects.toThrow('must look like postgres://');
  });

  it.skipIf(!hasBrowser)(
    'draws the machines, follows their pushes, and outlasts a crash of the database',
    async ({ onTestFinished }) => {
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const { page } = await openTab(browser, `${server.link}#/machines`);
      await page.getByRole('link', { name: '1 broken, 1 silent' }).waitFor();
      expect(await page.locator('.row b').allInnerTexts()).toEqual(['<b>desk</b>', 'ci', 'laptop']);
      await page.locator('.row').first().click();
      await page.getByRole('link', { name: 'Session one' }).click();
      await page.getByText('The record was altered, so this report').waitFor();

      await postgres.crash();
      await page.getByRole('link', { name: 'Not connected' }).waitFor();
      await page.getByRole('link', { name: 'Findings', exact: true }).first().click();
      await vi.waitFor(async () => expect(await page.getByRole('alert').count()).toBe(2), { timeout: 60_000 });
      await postgres.start();
      await page.getByText('wipes the home folder').waitFor();
      await send(0, [denialEvent('writes a raw device')]);
      await page.locator('.finding', { hasText: 'writes a raw device' }).getByText('ana on laptop').waitFor();
    },
  );

  it('finds old events through the word index, newest first', async () => {
    for (const position of [1000, 70_000, 140_000]) {
      await db.sql(`ALTER TABLE curfew.events ALTER id RESTART ${position}`);
      await send(0, [callEvent(`cat needle.txt ${position}`), callEvent(`cat needles.md ${position}`)]);
    }
    await send(0, [...callEvents(2100), callEvent('cat needle.js 0')]);
    const found = async (q) =>
      (await server.api('events', { q })).rows.map(({ subject }) => Number(subject.split(' ')[2]));
    expect(await found('needle')).toEqual([0, 140_000, 140_000, 70_000, 70_000, 1000, 1000]);
    expect(await found('needle txt')).toEqual([140_000, 70_000, 1000]);
    expect(await found('haystack')).toEqual([]);
  });
});
