// One message for all that happened since the last. What the rate limit holds back joins the next message.

import { sha256 } from '../../../base/hash.js';
import { counted, printable } from '../../../base/text.js';
import { HOUR_MS } from '../../../base/units.js';
import { redact } from '../../../core/secrets/redact.js';
import { parseLine } from '../../../state/log/chain.js';
import { checkedUrl, post, refusalIn } from '../post.js';
import { type ConfigOf, endOf, type Sink, type SinkContext, SinkError } from '../sink.js';
import { type Alert, Digest, hindsightOver } from './digest.js';
import { type SessionSummary, summariesOf } from './summaries.js';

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

export function alertSink(config: ConfigOf<'slack' | 'webhook'>, { log, env, manual }: SinkContext): Sink {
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
        const sessions = summariesOf(digest.top(MOST_LINES), log.stateDir, env);
        const payload = JSON.stringify(payloadOf(type, digest, sessions, log.host, url));
        const reply = await post(url, [['content-type', 'application/json']], payload, env);
        if (!reply.ok) throw new SinkError(refusalIn(reply, urlEnv), { waitMs: reply.waitMs });
        sentAt.push(now);
      }
      yield { cursor, alerts: { sentAt, address, since } };
    },
  };
}

// A digest as a chat message. Logged text stays text: it cannot mention, link or start a line of its own.

const MOST_LINES = 10;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const inert = (text: string): string =>
  text
    .replace(/[&<>]/g, (char) => ENTITIES[char] ?? char)
    .replaceAll('://', '[:]//')
    .replaceAll('](', '] (')
    .replace(/\B@(?=\w)/g, '@\u200b');

function lineOf({ severity, rule, outcome, count, evidence, project, session, approvalId }: Alert): string {
  const where = [project?.split('/').at(-1), session && `session ${session.slice(0, 8)}`].filter(Boolean).join(', ');
  const next = approvalId ? `. To allow it: curfew approve ${printable(approvalId)}` : '';
  return `• ${severity}: ${rule}, ${outcome}${count > 1 ? ` ${count} times` : ''}${where && ` (${where})`}: ${evidence}${next}`;
}

function payloadOf(
  type: 'slack' | 'webhook',
  digest: Digest,
  sessions: readonly SessionSummary[],
  machine: string,
  url: URL,
): object {
  // The agent may have printed the webhook's own address.
  const secrets = [url.href, url.pathname + url.search, url.pathname].filter((secret) => secret.length > 8);
  const safe = (text: string) =>
    printable(
      redact(
        secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), String(text)),
        300,
      ),
    );
  const alerts = digest.top(MOST_LINES).map((alert) => ({
    ...alert,
    rule: safe(alert.rule),
    evidence: safe(alert.evidence),
    session: printable(alert.session),
    project: alert.project && safe(alert.project),
  }));
  const omitted = alerts.reduce((rest, { count }) => rest - count, digest.total);
  const lines = [`Curfew on ${machine}: ${counted(digest.total, 'alert')}`, ...alerts.map(lineOf)];
  if (omitted > 0) lines.push(`… and ${omitted} more. See curfew list.`);
  for (const { session, headline } of sessions) lines.push(`Session ${session.slice(0, 8)} so far. ${headline}`);
  const text = inert(lines.join('\n'));
  return type === 'slack'
    ? { text, mrkdwn: false, unfurl_links: false, unfurl_media: false }
    : { v: 1, machine, text, alerts, omitted, sessions };
}
