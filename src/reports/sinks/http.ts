// The log's own lines, posted as NDJSON. Any 2xx answer means that they are stored.

import type { Batch } from './local-log.js';
import { checkedHeader, checkedUrl, post, postInParts, refusalIn } from './post.js';
import { type ConfigOf, endOf, type Sink, type SinkContext, SinkError } from './sink.js';

export function httpSink(config: ConfigOf<'http'>, { log, env }: SinkContext): Sink {
  const url = checkedUrl(config.url, 'url');
  const token = env[config.tokenEnv]?.trim();
  const headers: [string, string][] = [
    ['content-type', 'application/x-ndjson'],
    ['curfew-log-id', log.id],
  ];
  if (token) headers.push(checkedHeader('authorization', `Bearer ${token}`, config.tokenEnv));
  const send = (batch: Batch) => post(url, headers, batch.map(({ line }) => `${line}\n`).join(''), env);

  return {
    async *deliver(batches) {
      for await (const batch of batches) {
        for await (const { part, reply } of postInParts(batch, send)) {
          if (!reply.ok) throw new SinkError(refusalIn(reply, config.tokenEnv), { waitMs: reply.waitMs });
          yield { cursor: endOf(part) };
        }
      }
    },
  };
}
