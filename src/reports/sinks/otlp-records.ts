// Events as OpenTelemetry log records. The body is the log's own line, so the chain can be checked at the far end.
import { version } from '../../../package.json';
import type { StoredEvent } from '../../core/model/event.js';
import { parseLine } from '../../state/log/chain.js';
import { decisionOf, findingsOf } from '../../state/log/derived.js';
import type { LogLine } from '../../state/log/read/reader.js';
import type { Batch, LocalLog } from './local-log.js';

const SEVERITY_NUMBERS = { INFO: 9, WARN: 13, ERROR: 17 };

const attributes = (values: Record<string, string | number | undefined>) =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([key, value]) => ({
      key,
      value: { [typeof value === 'number' ? 'intValue' : 'stringValue']: String(value) },
    }));

const nanoseconds = (ms: number): string | undefined => (ms > 0 ? `${ms}000000` : undefined);

function severityOf(event: StoredEvent | undefined): keyof typeof SEVERITY_NUMBERS {
  if (!event || ['break', 'gap', 'fault'].includes(event.kind)) return 'ERROR';
  const verdict = decisionOf(event)?.verdict;
  const severities = findingsOf(event).map(({ severity }) => severity);
  if (verdict === 'deny' || severities.includes('critical')) return 'ERROR';
  const wasRefused = event.kind === 'confinement' && event.refused && !event.incidental;
  return verdict === 'ask' || wasRefused || severities.includes('high') ? 'WARN' : 'INFO';
}

function logRecord({ seq, session, line }: LogLine) {
  const event = parseLine(line);
  const decision = event && decisionOf(event);
  const severityText = severityOf(event);
  return {
    timeUnixNano: nanoseconds(Date.parse(event?.ts ?? '')),
    observedTimeUnixNano: nanoseconds(Date.now()),
    severityNumber: SEVERITY_NUMBERS[severityText],
    severityText,
    eventName: event && `curfew.${event.kind}`,
    body: { stringValue: line },
    attributes: attributes({
      'log.record.uid': event?.id,
      'session.id': session,
      'curfew.seq': seq,
      'curfew.kind': event?.kind,
      'curfew.action': decision?.action,
      'curfew.verdict': decision?.verdict,
      'curfew.rule': event && findingsOf(event)[0]?.rule,
    }),
  };
}

export function exportRequest(batch: Batch, log: LocalLog) {
  const source = {
    'service.name': 'curfew',
    'service.version': version,
    'service.instance.id': log.id,
    'host.name': log.host,
  };
  const scopeLogs = [{ scope: { name: 'agent-curfew', version }, logRecords: batch.map(logRecord) }];
  return { resourceLogs: [{ resource: { attributes: attributes(source) }, scopeLogs }] };
}
