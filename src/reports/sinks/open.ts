import type { SinkConfig } from '../../core/model/policy.js';
import { alertSink } from './alerts/sink.js';
import { fileSink } from './file.js';
import { httpSink } from './http.js';
import { otlpSink } from './otlp.js';
import { postgresSink } from './postgres/sink.js';
import type { Sink, SinkContext } from './sink.js';

async function open(config: SinkConfig, context: SinkContext): Promise<Sink> {
  switch (config.type) {
    case 'file':
      return fileSink(config, context);
    case 'http':
      return httpSink(config, context);
    case 'otlp':
      return otlpSink(config, context);
    case 'postgres':
      return postgresSink(config, context);
    default:
      return alertSink(config, context);
  }
}

export async function withSink<Result>(
  config: SinkConfig,
  context: SinkContext,
  work: (sink: Sink) => Promise<Result>,
): Promise<Result> {
  const sink = await open(config, context);
  try {
    return await work(sink);
  } finally {
    await sink.close?.();
  }
}
