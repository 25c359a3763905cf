// One message for all that happened since the last. What the rate limit holds back joins the next message.

import { sha256 } from '../../../base/hash.js';
import { parseLine } from '../../../state/log/chain.js';
import { checkedUrl, post, refusalIn } from '../post.js';
import { type ConfigOf, type Context, endOf, type Sink, SinkError } from '../sink.js';
import { Digest } from './digest.js';
import { hindsightOver } from './hindsight.js';
import { payloadOf } from './message.js';

const HOUR_MS = 3_600_000;
/** Lets a burst gather into one message. */
const PAUSE_MS = 10_000;
/** A new sink is not told about the log's whole history. */
const FIRST_LOOK_BACK_MS = 24 * HOUR_MS;

/** The first half of the hour's allowance may go quickly. The rest is spread out, so that a storm leaves no long silence. */
function nextAllowed(sentAt: readonly number[], maxPerHour: number, manual: boolean): number {
  if (sentAt.length >= maxPerHour) return (sentAt.at(-maxPerHour) ?? 0) + HOUR_MS;
  const pause = sentAt.length < maxPerHour / 2 ? PAUSE_MS : HOUR_MS / Math.ceil(maxPerHour / 2);
  return manual ? 0 : (sentAt.at(-1) ?? 0) + pause;
}

export function alertSink(config: ConfigOf<'slack' | 'webhook'>, { log, env, manual }: Context): Sink {
  const { type, urlEnv, maxPerHour } = config;
  const secret = env[urlEnv]?.trim();
  if (!secret) throw new SinkError(`${urlEnv} is not set: put the webhook's address in it`);
  const url = checkedUrl(secret, urlEnv);
  const address = sha256(url.href);

  return {
    async *deliver(batches, state) {
      // The daemon may have its environment from a hook, and a repository's settings can set that.
      if (!manual && state.alerts && state.alerts.address !== address) {
        throw new SinkError(`${urlEnv} has changed: run \`curfew sink push\` to confirm the new address`);
      }
      const now = Date.now();
      // Noted before anything is sent, so that an outage cannot move it on.
      const since = state.alerts?.since ?? new Date(now - FIRST_LOOK_BACK_MS).toISOString();
      if (!state.alerts) yield { alerts: { sentAt: [], address, since } };
      const oldest = state.cursor.seq === 0 ? since : '';
      const digest = new Digest();
      const hindsight = hindsightOver(log);
      let { cursor } = state;
      for await (const batch of batches) {
        for (const event of batch.map(({ line }) => parseLine(line)))
          if (event && event.ts >= oldest) digest.add(event, hindsight(event));
        cursor = endOf(batch);
      }

      const sentAt = state.alerts?.sentAt.filter((time) => time > now - HOUR_MS && time <= now) ?? [];
      if (digest.total > 0) {
        const waitMs = nextAllowed(sentAt, maxPerHour, manual) - now;
        if (waitMs > 0) throw new SinkError('alerts are held back by the rate limit', { waitMs, throttled: true });
        const payload = JSON.stringify(payloadOf(type, digest, log.host, url));
        const reply = await post(url, [['content-type', 'application/json']], payload);
        if (!reply.ok) throw new SinkError(refusalIn(reply, urlEnv), { waitMs: reply.waitMs });
        sentAt.push(now);
      }
      yield { cursor, alerts: { sentAt, address, since } };
    },
  };
}
