import { rmSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { compareWithSink } from '../../src/reports/sinks/compare.ts';
import { connectionString } from '../../src/reports/sinks/postgres/connect.ts';
import { SETUP_SQL } from '../../src/reports/sinks/postgres/schema.ts';
import { teamSource } from '../../src/reports/web/sources/team.ts';
import { hasPostgres, PASSWORD, startPostgres } from '../support/postgres.js';
import { callEvents, denialEvent, makeMachine } from '../support/sinks.js';

describe('the connection', () => {
  const settings = (address) => new pg.Client({ connectionString: connectionString(address, 'a b&c') });

  it('is verified TLS beyond this machine', () => {
    for (const address of ['postgres://u@db.example/d', 'postgres://u@localhost/d?host=db.example&sslmode=no-verify']) {
      expect(settings(address)).toMatchObject({ host: 'db.example', ssl: {}, password: 'a b&c' });
      expect(settings(address).ssl.rejectUnauthorized).not.toBe(false);
    }
    expect(() => settings('postgres://u@db.example/d?sslmode=disable')).toThrow('only for a database on this machine');
  });

  it.each(['postgres://u@127.0.0.1/d', 'postgres://u@[::1]/d', 'postgres:///d?host=/run/postgresql'])(
    'is plain for %s',
    (address) => expect(settings(address).ssl).toBe(false),
  );
});

describe.skipIf(!hasPostgres)('the PostgreSQL sink', () => {
  const env = { CURFEW_POSTGRES_PASSWORD: PASSWORD };
  let server, db, team, machines;

  function addMachine(name, url = db.writerUrl) {
    const machine = makeMachine();
    const sink = { type: 'postgres', name: 'team', url, passwordEnv: 'CURFEW_POSTGRES_PASSWORD', machine: name };
    machine.configure({ type: 'postgres', name: 'team', url, machine: name });
    machines.push(machine);
    const compare = () => compareWithSink(machine.stateDir, sink, env);
    return { ...machine, name, compare, push: (options) => machine.push(sink, { env, ...options }) };
  }
  const stored = async (name) => {
    const sql =
      'SELECT line FROM curfew.events e JOIN curfew.machines m ON m.id = machine WHERE name = $1 ORDER BY seq';
    return (await db.sql(sql, [name])).map(({ line }) => line);
  };
  const listed = async () => (await team.status()).machines;
  async function asWriter(sql, values) {
    const client = new pg.Client({ connectionString: connectionString(db.writerUrl, PASSWORD) });
    await client.connect();
    return client.query(sql, values).finally(() => client.end());
  }

  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.remove());
  beforeEach(async () => {
    db = await server.createDatabase(SETUP_SQL);
    team = await teamSource(db.readerUrl, PASSWORD, 24);
    machines = [];
  });
  afterEach(async () => {
    await team.close();
    for (const machine of machines) machine.remove();
  });

  it('loses and doubles nothing from three machines when the server crashes mid-push', async () => {
    const three = ['ana', 'bo', 'cy'].map((name) => addMachine(name));
    for (const machine of three) machine.record([...callEvents(2500), denialEvent('wipes the home folder')]);
    // The server stalls inside a transaction, part of the way through, until it is stopped.
    await db.sql(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(50); RETURN NEW; END';
      CREATE TRIGGER stall BEFORE INSERT ON curfew.events FOR EACH ROW WHEN (NEW.id = 3200) EXECUTE FUNCTION stall()`);
    const pushes = Promise.all(three.map((machine) => machine.push()));
    const stalled = () => db.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    await vi.waitFor(async () => expect(await stalled()).toHaveLength(1), { timeout: 40_000 });
    await server.crash();
    expect((await pushes).map(({ outcome }) => outcome)).toContain('failed');
    expect(await three[0].push()).toMatchObject({ outcome: 'failed', sent: 0 });

    await server.start();
    await db.sql('DROP TRIGGER stall ON curfew.events');
    await Promise.all(three.map((machine) => machine.push()));
    // As if the server had committed and its answer was lost.
    await three[0].push({ resend: true });

    for (const machine of three) {
      expect(await stored(machine.name)).toEqual(machine.lines());
      expect((await machine.compare()).problems).toEqual([]);
    }
    expect(await listed()).toMatchObject(Array(3).fill({ chain: 'intact', lastSeq: 2501 }));
    expect(await team.sessions({ limit: 9 })).toMatchObject(Array(3).fill({ events: 2501, stopped: 1, critical: 1 }));
    expect(
      await db.sql("SELECT count::int FROM curfew.tallies WHERE machine = 0 AND per = 'day' AND rule = 'wipe-home'"),
    ).toEqual([{ count: 3 }]);
  });

  it('lets a writer neither read, change nor speak for another machine', async () => {
    const ana = addMachine('ana');
    ana.record(callEvents(1));
    await ana.push();
    for (const table of ['events', 'machines', 'sessions', 'findings', 'tallies']) {
      for (const verb of ['SELECT * FROM', 'DELETE FROM', 'TRUNCATE']) {
        await expect(asWriter(`${verb} curfew.${table}`)).rejects.toThrow('permission denied');
      }
    }
    await expect(asWriter("UPDATE curfew.events SET line = ''")).rejects.toThrow('permission denied');
    const [{ log_id: logId }] = await db.sql('SELECT log_id FROM curfew.machines');
    for (const token of ['guess', null]) {
      await expect(asWriter("SELECT curfew.append($1, $2, '', '', '[]')", [logId, token])).rejects.toThrow(
        'another machine',
      );
    }
    const reader = addMachine('reader', db.readerUrl);
    reader.record(callEvents(1));
    expect((await reader.push()).message).toContain('permission denied');
  });

  it('stores any text exactly', async () => {
    const ana = addMachine("an'a");
    const text = `'); DROP TABLE x; -- \0 \ud800 \\u0000 😀 ${'long'.repeat(3000)}`;
    ana.record([{ kind: 'prompt', session: text, text, ts: 'no date' }, denialEvent(text, { rule: text })]);
    expect(await ana.push()).toMatchObject({ outcome: 'pushed', sent: 2 });
    expect(await stored("an'a")).toEqual(ana.lines());
    expect(await listed()).toMatchObject([{ chain: 'intact' }]);
    expect(await team.events({ text, limit: 5 })).toHaveLength(2);
  });

  it('keeps both histories of a log that was rolled back, and marks the machine', async () => {
    const ana = addMachine('ana');
    ana.record(callEvents(3));
    const rollBack = ana.backUp();
    ana.record([denialEvent('something to hide')]);
    await ana.push();
    rollBack();
    expect((await ana.compare()).problems).toEqual([
      '1 event in sink "team", and missing from the local log, from number 4',
    ]);

    ana.record(callEvents(2));
    expect((await ana.push()).surplus).toBe('its event 4 is not the one in the local log');
    expect(await stored('ana')).toHaveLength(6);
    expect(await listed()).toMatchObject([
      { chain: 'broken', problems: ['event 4 was rewritten after it had been sent'] },
    ]);
  });

  it.each([
    ["UPDATE events SET line = replace(line, 'echo', 'ohce') WHERE seq = 2", 'event 2 was altered'],
    ["UPDATE events SET line = 'junk' WHERE seq = 2", 'event 2 was altered'],
    ['DELETE FROM events WHERE seq IN (2, 3)', 'events 2 to 3 never arrived'],
    ['DELETE FROM events WHERE seq = 4', 'event 5 records that the log was cut'],
  ])('marks a machine after %s', async (sql, problem) => {
    const ana = addMachine('ana');
    ana.record(callEvents(4));
    const log = new Database(ana.logPath);
    log.exec(sql);
    log.close();
    ana.record(callEvents(1));
    expect((await ana.push()).outcome).toBe('pushed');
    expect(await listed()).toMatchObject([{ chain: 'broken', problems: [expect.stringContaining(problem)] }]);
  });

  it('notices a state folder that was deleted whole', async () => {
    const ana = addMachine('ana');
    ana.record(callEvents(3));
    await ana.push();
    rmSync(ana.stateDir, { recursive: true });
    ana.record(callEvents(1));
    expect((await ana.push()).surplus).toContain('earlier log from this machine');
    expect((await listed()).map(({ chain }) => chain)).toEqual(['broken', 'intact']);
  });

  it('shows a machine as silent until it is heard from', async () => {
    const ana = addMachine('ana');
    ana.record(callEvents(1));
    await ana.push();
    await db.sql("UPDATE curfew.machines SET last_seen = now() - interval '25 hours'");
    expect(await listed()).toMatchObject([{ silent: true }]);
    await ana.push();
    expect(await listed()).toMatchObject([{ silent: false }]);
  });

  it('refills a database that lost its events', async () => {
    const ana = addMachine('ana');
    ana.record(callEvents(3));
    await ana.push();
    await db.sql(`DROP SCHEMA curfew CASCADE; ${SETUP_SQL}`);
    expect(await ana.push()).toMatchObject({ outcome: 'pushed', sent: 3, surplus: undefined });
  });

  it('is set up, pushed to and verified from the command line', async () => {
    const empty = await server.createDatabase();
    const ana = addMachine('ana', empty.writerUrl);
    ana.record(callEvents(3));
    expect((await ana.run(['sink', 'status'], env)).stdout).toContain('curfew sink setup');
    const { stdout: setup } = await ana.run(['sink', 'setup']);
    await empty.sql(setup);
    expect(await ana.run(['sink', 'push'], env)).toMatchObject({ status: 0, stdout: 'team: sent 3 events\n' });
    await empty.sql(setup);
    expect(await ana.run(['verify', '--against', 'team'], env)).toMatchObject({ status: 0 });

    await empty.sql("UPDATE curfew.events SET line = replace(line, 'echo', 'ohce') WHERE seq = 2");
    const verified = await ana.run(['verify', '--against', 'team'], env);
    expect(verified).toMatchObject({ status: 2, stdout: expect.stringContaining('1 event altered in sink "team"') });

    const refused = await ana.run(['sink', 'status'], { CURFEW_POSTGRES_PASSWORD: 'wrong-secret' });
    expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining('password authentication failed') });
    expect(JSON.stringify(refused)).not.toContain('wrong-secret');
    expect((await ana.run(['sink', 'status'])).stdout).toContain(
      'wants a password. Put it in CURFEW_POSTGRES_PASSWORD',
    );
  });

  it.each([
    ['IP:127.0.0.1', true, 'pushed'],
    ['IP:127.0.0.1', false, 'failed'],
    ['DNS:localhost', true, 'failed'],
  ])('over TLS to 127.0.0.1, with a certificate for %s (trusted: %s), has %s', async (names, isTrusted, outcome) => {
    const certificate = await server.useCertificate(names);
    const ana = addMachine('ana', `${db.writerUrl}?sslmode=require${isTrusted ? `&sslrootcert=${certificate}` : ''}`);
    ana.record(callEvents(1));
    const message = outcome === 'failed' ? expect.stringContaining('certificate') : undefined;
    expect(await ana.push()).toMatchObject({ outcome, message });
  });

  it('labels a machine with its user, also where USER is not set', async () => {
    const machine = addMachine(undefined);
    machine.record(callEvents(1));
    expect((await machine.run(['sink', 'push'], env)).status).toBe(0);
    expect(await listed()).toMatchObject([{ person: userInfo().username, name: hostname() }]);
  });

  it('refuses a database from a newer Curfew', async () => {
    await db.sql("CREATE OR REPLACE FUNCTION curfew.version() RETURNS integer LANGUAGE sql AS 'SELECT 99'");
    await expect(teamSource(db.readerUrl, PASSWORD, 24)).rejects.toThrow('Upgrade Curfew');
    await expect(db.sql(SETUP_SQL)).rejects.toThrow('Upgrade Curfew');
  });
});
