// The team database. `events.line` is the record; the rest is derived on arrival, so that no view scans the events.

import { SEVERITIES } from '../../../core/model/decision.js';

export const SCHEMA_VERSION = 1;

/** The word index is kept apart for each run of 2¹⁶ events, so a search reads only as far back as it needs to. */
export const BUCKET_BITS = 16;

const TABLES = `
CREATE TABLE IF NOT EXISTS curfew.machines (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  log_id text NOT NULL UNIQUE, token_hash bytea NOT NULL, origin text NOT NULL, name text NOT NULL,
  last_seen timestamptz NOT NULL DEFAULT now(), last_event timestamptz,
  last_seq bigint NOT NULL DEFAULT 0, last_hash text, events bigint NOT NULL DEFAULT 0,
  problem text, problem_at timestamptz
);

-- A log that was rewritten sends a second event with the same seq. Both are kept.
CREATE TABLE IF NOT EXISTS curfew.events (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  machine integer NOT NULL, seq bigint NOT NULL, hash text COLLATE "C" NOT NULL, ts timestamptz NOT NULL,
  session text COLLATE "C" NOT NULL, kind text NOT NULL, verdict text, words text NOT NULL, line text NOT NULL,
  UNIQUE (machine, seq, hash)
);
CREATE INDEX IF NOT EXISTS events_by_machine ON curfew.events (machine, id);
CREATE INDEX IF NOT EXISTS events_by_session ON curfew.events (session, id);
CREATE INDEX IF NOT EXISTS events_stopped ON curfew.events (verdict, id) WHERE verdict <> 'pass';
CREATE INDEX IF NOT EXISTS events_stopped_by_machine ON curfew.events (machine, verdict, id) WHERE verdict <> 'pass';

CREATE OR REPLACE FUNCTION curfew.lexemes(id bigint, words text) RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
  SELECT array_to_tsvector(string_to_array(ltrim(replace(words, ' ', ' ' || (id >> ${BUCKET_BITS})::text || '_')), ' '))
$$;
CREATE INDEX IF NOT EXISTS events_by_word ON curfew.events USING gin (curfew.lexemes(id, words))
  WITH (gin_pending_list_limit = 256);

CREATE TABLE IF NOT EXISTS curfew.findings (rule text, event bigint, severity text, machine integer, PRIMARY KEY (rule, event));
CREATE INDEX IF NOT EXISTS findings_by_event ON curfew.findings (event);
CREATE INDEX IF NOT EXISTS findings_by_machine ON curfew.findings (machine, event);
CREATE INDEX IF NOT EXISTS findings_by_severity ON curfew.findings (severity, event);

-- updated and last_event are the time and id of one event: the session's last, not counting a judge's opinions.
CREATE TABLE IF NOT EXISTS curfew.sessions (
  id text COLLATE "C", machine integer, client text, project text, prompt text,
  started timestamptz NOT NULL, updated timestamptz, last_event bigint,
  events integer, calls integer, stopped integer,
  critical integer, high integer, low integer, review integer, info integer,
  PRIMARY KEY (id, machine)
);
CREATE INDEX IF NOT EXISTS sessions_by_activity ON curfew.sessions (updated, last_event);
CREATE INDEX IF NOT EXISTS sessions_by_machine ON curfew.sessions (machine, updated, last_event);

-- Counts per 'hour' and per 'day', in UTC. Machine 0 is the whole team.
-- The empty rule counts decisions; the others count findings.
CREATE TABLE IF NOT EXISTS curfew.tallies (
  machine integer, per text, period timestamptz, rule text, verdict text, count bigint NOT NULL,
  PRIMARY KEY (machine, per, period, rule, verdict)
);`;

const AS_OWNER = 'SECURITY DEFINER SET search_path = pg_catalog, pg_temp';

const FUNCTIONS = `
CREATE OR REPLACE FUNCTION curfew.version() RETURNS integer LANGUAGE sql AS 'SELECT ${SCHEMA_VERSION}';

CREATE OR REPLACE FUNCTION curfew.is_intact(line text, hash text) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT left(line, 75) = '{"hash":"' || hash || '",'
    AND hash = encode(sha256(convert_to('{' || substr(line, 76), 'UTF8')), 'hex')
$$;

-- Writers share a role, so each log proves itself with a token that only its own key can make.
CREATE OR REPLACE FUNCTION curfew.machine_of(log text, token text) RETURNS curfew.machines LANGUAGE plpgsql AS $$
DECLARE sender curfew.machines;
BEGIN
  SELECT * INTO sender FROM curfew.machines WHERE log_id = log;
  IF sender.id IS NOT NULL AND sender.token_hash IS DISTINCT FROM sha256(convert_to(token, 'UTF8')) THEN
    RAISE 'this log id belongs to another machine';
  END IF;
  RETURN sender;
END $$;

CREATE OR REPLACE FUNCTION curfew.holdings(log text, token text, source text)
RETURNS TABLE (seq bigint, hash text, orphans bigint) LANGUAGE sql ${AS_OWNER} AS $$
  SELECT last_seq, last_hash,
    (SELECT coalesce(sum(events), 0)::bigint FROM curfew.machines WHERE origin = source AND log_id <> log)
  FROM curfew.machine_of(log, token)
$$;

-- All that a writer can read back: the hashes of its own events.
CREATE OR REPLACE FUNCTION curfew.marks(log text, token text, after_seq bigint, after_hash text)
RETURNS TABLE (seq bigint, hash text, intact boolean) LANGUAGE sql ${AS_OWNER} AS $$
  SELECT seq, hash, curfew.is_intact(line, hash) FROM curfew.events
  WHERE machine = (SELECT id FROM curfew.machine_of(log, token)) AND (seq, hash) > (after_seq, after_hash)
  ORDER BY seq, hash LIMIT 5000
$$;

CREATE OR REPLACE FUNCTION curfew.append(log text, token text, source text, label text, batch jsonb)
RETURNS void LANGUAGE plpgsql ${AS_OWNER} SET TimeZone = 'UTC' SET jit = off AS $$
DECLARE sender curfew.machines;
BEGIN
  -- One batch at a time: ids then become visible in order, and the tallies cannot deadlock.
  LOCK curfew.machines IN SHARE ROW EXCLUSIVE MODE;
  -- A cursor moves on this commit, so it must be on disk.
  IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = local; END IF;
  sender := curfew.machine_of(log, token);
  IF sender.id IS NULL THEN
    INSERT INTO curfew.machines (log_id, token_hash, origin, name)
    VALUES (log, sha256(convert_to(token, 'UTF8')), source, label) RETURNING * INTO sender;
  END IF;

  WITH offered AS (
    SELECT * FROM jsonb_to_recordset(batch) AS (
      seq bigint, hash text, ts timestamptz, session text, kind text, verdict text, words text, line text,
      client text, project text, prompt text, problem text, findings jsonb)
  ), inserted AS (
    INSERT INTO curfew.events (machine, seq, hash, ts, session, kind, verdict, words, line)
    SELECT sender.id, seq, hash, least(ts, now())::timestamptz(3), session, kind, verdict, words, line FROM offered ORDER BY seq
    ON CONFLICT DO NOTHING RETURNING id, seq, hash, ts
  ), fresh AS (
    SELECT id, seq, hash, inserted.ts, session, kind, verdict, line, client, project, prompt, problem, findings,
      lag(seq, 1, sender.last_seq) OVER chain AS seq_before, lag(hash, 1, sender.last_hash) OVER chain AS hash_before
    FROM inserted JOIN offered USING (seq, hash) WINDOW chain AS (ORDER BY seq)
  ), faults AS (
    SELECT seq, CASE
      WHEN NOT curfew.is_intact(line, hash) THEN format('event %s was altered', seq)
      WHEN problem IS NOT NULL THEN format('event %s records that %s', seq, problem)
      WHEN seq <= seq_before THEN format('event %s was rewritten after it had been sent', seq)
      WHEN seq_before = 0 THEN NULL
      WHEN seq = seq_before + 2 THEN format('event %s never arrived', seq - 1)
      WHEN seq > seq_before + 2 THEN format('events %s to %s never arrived', seq_before + 1, seq - 1)
      WHEN strpos(right(line, 160), '"prev":"' || hash_before) = 0
        THEN format('event %s is not chained to the event before it', seq)
    END AS fault FROM fresh
  ), first_fault AS (
    SELECT fault FROM faults WHERE fault IS NOT NULL ORDER BY seq LIMIT 1
  ), found AS (
    SELECT id, ts, finding.* FROM fresh, jsonb_to_recordset(findings) AS finding (rule text, severity text, verdict text)
  ), indexed AS (
    INSERT INTO curfew.findings SELECT rule, id, severity, sender.id FROM found ON CONFLICT DO NOTHING
  ), tallied AS (
    INSERT INTO curfew.tallies AS old
    SELECT machine, per, date_trunc(per, ts), rule, verdict, count(*)
    FROM (SELECT id, ts, '' AS rule, verdict FROM fresh WHERE verdict IS NOT NULL
      UNION SELECT id, ts, rule, verdict FROM found) counted,
      unnest(ARRAY[0, sender.id]) machine, unnest(ARRAY['hour', 'day']) per
    GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT (machine, per, period, rule, verdict) DO UPDATE SET count = old.count + excluded.count
  ), summed AS (
    INSERT INTO curfew.sessions AS old
    SELECT session, sender.id,
      ${['client', 'project', 'prompt'].map((name) => `(array_remove(array_agg(${name} ORDER BY seq), NULL))[1]`).join(',\n      ')},
      min(ts), (array_agg(ts ORDER BY id DESC) FILTER (WHERE kind <> 'judgement'))[1], max(id) FILTER (WHERE kind <> 'judgement'),
      count(*), count(verdict), count(*) FILTER (WHERE verdict <> 'pass'),
      ${SEVERITIES.map((name) => `sum(jsonb_array_length(jsonb_path_query_array(findings, '$[*] ? (@.severity == "${name}")')))`).join(',\n      ')}
    FROM fresh WHERE session <> '' GROUP BY session
    ON CONFLICT (id, machine) DO UPDATE SET
      client = coalesce(old.client, excluded.client), project = coalesce(old.project, excluded.project),
      prompt = coalesce(old.prompt, excluded.prompt), updated = coalesce(excluded.updated, old.updated),
      last_event = coalesce(excluded.last_event, old.last_event),
      ${['events', 'calls', 'stopped', ...SEVERITIES].map((name) => `${name} = old.${name} + excluded.${name}`).join(',\n      ')}
  )
  UPDATE curfew.machines SET
    name = label, origin = source, last_seen = now(), events = events + (SELECT count(*) FROM fresh),
    last_event = greatest(last_event, (SELECT max(ts) FROM fresh)),
    last_seq = greatest(last_seq, (SELECT max(seq) FROM fresh)),
    last_hash = coalesce((SELECT hash FROM fresh WHERE seq >= last_seq ORDER BY seq DESC LIMIT 1), last_hash),
    problem = coalesce(problem, (SELECT fault FROM first_fault)),
    problem_at = coalesce(problem_at, (SELECT now() FROM first_fault))
  WHERE id = sender.id;
END $$;`;

const GRANTS = `
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA curfew FROM PUBLIC;
GRANT USAGE ON SCHEMA curfew TO curfew_writer, curfew_reader;
GRANT EXECUTE ON FUNCTION curfew.version, curfew.append, curfew.holdings, curfew.marks TO curfew_writer;
GRANT EXECUTE ON FUNCTION curfew.version, curfew.lexemes, curfew.is_intact TO curfew_reader;
GRANT SELECT ON ALL TABLES IN SCHEMA curfew TO curfew_reader;`;

/** Safe to run again. */
export const SETUP_SQL = `-- Curfew's team database, version ${SCHEMA_VERSION}. Run it as a role that may create schemas and roles.
BEGIN;
SET LOCAL client_min_messages = warning;
DO $$ BEGIN
  IF current_setting('server_encoding') <> 'UTF8' THEN RAISE 'Curfew needs a database whose encoding is UTF8'; END IF;
  IF to_regproc('curfew.version') IS NOT NULL THEN
    IF curfew.version() > ${SCHEMA_VERSION} THEN RAISE 'This database was set up by a newer Curfew. Upgrade Curfew.'; END IF;
  END IF;
  IF to_regrole('curfew_writer') IS NULL THEN CREATE ROLE curfew_writer; END IF;
  IF to_regrole('curfew_reader') IS NULL THEN CREATE ROLE curfew_reader; END IF;
END $$;
CREATE SCHEMA IF NOT EXISTS curfew;
${TABLES}
${FUNCTIONS}
${GRANTS}
COMMIT;
`;
