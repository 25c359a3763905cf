// OTLP/HTTP in its JSON encoding: https://opentelemetry.io/docs/specs/otlp/
import { unescape as percentDecoded } from 'node:querystring';
import { redact } from '../../core/secrets/redact.js';
import type { Batch } from './local-log.js';
import { exportRequest } from './otlp-records.js';
import { checkedHeader, checkedUrl, post, postInParts, type Reply, refusalIn } from './post.js';
import { type ConfigOf, endOf, type Sink, type SinkContext, SinkError } from './sink.js';

/** The specification forbids retrying any other status. */
const RETRYABLE = new Set([429, 502, 503, 504]);
/** These are about the data. The rest are about the address or the credentials, and would refuse every batch. */
const BAD_DATA = new Set([400, 413]);

/** `name=value,name=value`, with percent-encoded values. */
const headersIn = (list: string, variable: string): [string, string][] =>
  list
    .split(',')
    .filter((pair) => pair.trim())
    .map((pair) => {
      const at = pair.indexOf('=');
      if (at < 0) throw new SinkError(`${variable} must look like name=value,name=value`);
      return checkedHeader(pair.slice(0, at).trim(), percentDecoded(pair.slice(at + 1).trim()), variable);
    });

function answerIn({ body }: Reply): { rejected: number; message: string } {
  try {
    const { partialSuccess, message } = JSON.parse(body);
    const rejected = Number(partialSuccess?.rejectedLogRecords) || 0;
    return { rejected, message: String(partialSuccess?.errorMessage ?? message ?? '') };
  } catch {
    return { rejected: 0, message: '' };
  }
}

export function otlpSink(config: ConfigOf<'otlp'>, { log, env }: SinkContext): Sink {
  const url = checkedUrl(config.url, 'url');
  if (url.pathname === '/') url.pathname = '/v1/logs';
  const headers = headersIn(env[config.headersEnv] ?? '', config.headersEnv);
  const secrets = headers.flatMap(([, value]) => value.split(' ').filter(Boolean));
  const withoutSecrets = (text: string) =>
    redact(
      secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), text),
      300,
    );
  const send = (batch: Batch) =>
    post(url, [...headers, ['content-type', 'application/json']], JSON.stringify(exportRequest(batch, log)), env);

  return {
    async *deliver(batches, { rejected }) {
      for await (const batch of batches) {
        for await (const { part, reply } of postInParts(batch, send)) {
          const answer = answerIn(reply);
          const summary = reply.ok ? 'the server accepted only some' : refusalIn(reply, config.headersEnv);
          const reason = answer.message ? `${summary}: ${withoutSecrets(answer.message)}` : summary;
          if (!reply.ok && !BAD_DATA.has(reply.status)) {
            throw new SinkError(reason, RETRYABLE.has(reply.status) ? { waitMs: reply.waitMs } : { halted: true });
          }
          const events = reply.ok ? answer.rejected : part.length;
          if (events > 0)
            rejected = { events: events + (rejected?.events ?? 0), from: rejected?.from ?? part[0].seq, reason };
          yield { cursor: endOf(part), rejected };
        }
      }
    },
  };
}
