// The entries under `sinks:`. No secret is accepted here: the policy names the variable that holds it.

import * as v from 'valibot';
import { isLoopback } from '../../../base/addresses.js';
import type { SinkConfig } from '../../../core/model/policy.js';
import { parsePlainPath } from './patterns.js';
import { count, listOf, mapping, parsedBy, text, unknownName } from './vocabulary.js';

const TYPES = ['file', 'http', 'otlp', 'postgres', 'slack', 'webhook'];

const name = v.optional(v.pipe(text, v.regex(/^[\w.-]{1,64}$/, 'must be up to 64 letters, digits, dots or dashes')));

const variable = v.optional(
  v.pipe(text, v.regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not its value')),
);

function urlWithoutPassword(address: string): URL {
  if (!URL.canParse(address)) throw new Error('is not a URL');
  const url = new URL(address);
  if (url.password || url.searchParams.has('password'))
    throw new Error('must not hold a password: secrets come from environment variables');
  return url;
}

/** Clear text is for this machine only. */
export function parseWebUrl(address: string): string {
  const { protocol, hostname } = urlWithoutPassword(address);
  if (protocol !== 'https:' && !(protocol === 'http:' && isLoopback(hostname)))
    throw new Error('must start with https://');
  return address;
}

function parsePostgresUrl(address: string): string {
  if (!/^postgres(ql)?:$/.test(urlWithoutPassword(address).protocol)) throw new Error('must start with postgres://');
  return address;
}

const url = v.pipe(text, parsedBy(parseWebUrl));

const written = v.variant(
  'type',
  [
    mapping({ type: v.literal('file'), name, path: v.pipe(text, parsedBy(parsePlainPath)) }),
    mapping({ type: v.literal('http'), name, url, token_env: variable }),
    mapping({ type: v.literal('otlp'), name, url, headers_env: variable }),
    mapping({
      type: v.literal('postgres'),
      name,
      url: v.pipe(text, parsedBy(parsePostgresUrl)),
      password_env: variable,
      machine: v.optional(text),
    }),
    mapping({ type: v.picklist(['slack', 'webhook']), name, url_env: variable, max_per_hour: v.optional(count) }),
  ],
  (issue) => {
    if (issue.expected === 'Object') return 'must be a mapping with a type';
    return issue.input === undefined ? 'is missing' : unknownName('sink type', issue.input, TYPES);
  },
);

function withDefaults(sink: v.InferOutput<typeof written>): SinkConfig {
  const name = sink.name ?? sink.type;
  switch (sink.type) {
    case 'file':
      return { type: sink.type, name, path: sink.path };
    case 'http':
      return { type: sink.type, name, url: sink.url, tokenEnv: sink.token_env ?? 'CURFEW_SINK_TOKEN' };
    case 'otlp':
      return { type: sink.type, name, url: sink.url, headersEnv: sink.headers_env ?? 'OTEL_EXPORTER_OTLP_HEADERS' };
    case 'postgres': {
      const passwordEnv = sink.password_env ?? 'CURFEW_POSTGRES_PASSWORD';
      return { type: sink.type, name, url: sink.url, passwordEnv, machine: sink.machine };
    }
    default: {
      const urlEnv = sink.url_env ?? `CURFEW_${sink.type.toUpperCase()}_URL`;
      return { type: sink.type, name, urlEnv, maxPerHour: sink.max_per_hour ?? 20 };
    }
  }
}

export const sinksSchema = v.pipe(
  listOf(v.pipe(written, v.transform(withDefaults))),
  parsedBy((sinks: SinkConfig[]) => {
    const twin = sinks.find((sink, index) => sinks.findIndex((other) => other.name === sink.name) < index);
    if (twin) throw new Error(`two sinks are called "${twin.name}": give each its own name`);
    return sinks;
  }),
);
