// Each batch is one call of `curfew.append`: it arrives whole or not at all, and a second time changes nothing.
import { userInfo } from 'node:os';
import { attempt } from '../../../base/errors.js';
import { storable } from '../../../state/log/prepare.js';
import type { LogLine } from '../../../state/log/read/reader.js';
import { type ConfigOf, eachBatch, type Sink, type SinkContext } from '../sink.js';
import { connect } from './connect.js';
import { rowOf } from './rows.js';

export async function postgresSink(config: ConfigOf<'postgres'>, { log, env }: SinkContext): Promise<Sink> {
  const pool = await connect(config.url, { variable: config.passwordEnv, value: env[config.passwordEnv] }, 1);
  // cron and containers do not set USER.
  const user = env.USER ?? attempt(() => userInfo().username);
  const label = storable(config.machine ?? [user, log.host].filter(Boolean).join('@'), 200);
  const identity = [log.id, log.token];

  async function append(lines: readonly LogLine[]): Promise<void> {
    const rows = JSON.stringify(lines.map(rowOf));
    await pool.query('SELECT curfew.append($1, $2, $3, $4, $5)', [...identity, log.origin, label, rows]);
  }

  return {
    async *deliver(batches, state) {
      // An empty batch tells the dashboard that this machine is alive.
      if (state.cursor.seq >= log.lastSeq) await append([]);
      yield* eachBatch(append)(batches, state);
    },
    archive: {
      async holdings() {
        const { rows } = await pool.query('SELECT * FROM curfew.holdings($1, $2, $3)', [...identity, log.origin]);
        const { seq, hash, orphans } = rows[0];
        return { last: seq ? { seq, hash } : undefined, orphans };
      },
      async *marks() {
        for (let after = { seq: 0, hash: '' }; after; ) {
          const { rows } = await pool.query('SELECT * FROM curfew.marks($1, $2, $3, $4)', [
            ...identity,
            after.seq,
            after.hash,
          ]);
          for (const { seq, hash, intact } of rows) yield { seq, hash: intact ? hash : undefined };
          after = rows.at(-1);
        }
      },
    },
    close: () => pool.end(),
  };
}
