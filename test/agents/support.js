// Sends an agent's payloads to the hook in this process. Commands in them are only ever text.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { adapterNamed } from '../../src/guard/agents/index.ts';
import { handleHook } from '../../src/guard/hook/index.ts';
import { buildReport } from '../../src/reports/review/report.ts';
import { diskFiles } from '../../src/state/facts/files.ts';
import { LogReader } from '../../src/state/log/read/reader.ts';

/** The payloads captured from a real client, moved into the world's home folder, by their number. */
export function capturedFrom(client, world) {
  const folder = join(import.meta.dirname, '../fixtures/payloads', client);
  const entry = (name) => {
    const [number, event] = name.replace('.json', '').split('-');
    const payload = JSON.parse(readFileSync(join(folder, name), 'utf8').replaceAll('/home/dev', world.home));
    return [number, { event, payload }];
  };
  return new Map(readdirSync(folder).sort().map(entry));
}

export function hooksOf(agent, world) {
  const stateDir = join(world.home, '.curfew');
  const events = (session) => {
    const reader = LogReader.open(join(stateDir, 'audit.db'));
    const found = reader?.events(session) ?? [];
    reader?.close();
    return found;
  };
  return {
    translate: ({ event, payload }) => adapterNamed(agent).translate(event, payload, world.env, diskFiles()),
    /** Gives the reply's JSON, or undefined for silence. */
    send({ event, payload }, changes) {
      const request = { agent, event, payload: JSON.stringify({ ...payload, ...changes }), env: world.env, stateDir };
      const { stdout, exitCode } = handleHook(request);
      if (exitCode !== 0) throw new Error(`exit code ${exitCode}`);
      return stdout ? JSON.parse(stdout.trim().split('\n').at(-1)) : undefined;
    },
    events,
    report: (session) => buildReport(events(session), { ...defaultPolicy, offTaskOverlap: 0 }),
  };
}
