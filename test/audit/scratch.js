// A log in a throw-away home folder, fresh for each test.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { LogReader } from '../../src/state/log/read/reader.ts';
import { exportLog } from '../../src/state/log/verify/export.ts';
import { verifyExport, verifyStore } from '../../src/state/log/verify/verify.ts';
import { LogWriter } from '../../src/state/log/write/writer.ts';
import { makeWorld } from '../support/world.js';

const using = (resource, work) => {
  try {
    return work(resource);
  } finally {
    resource.close();
  }
};

export function scratchLog(...events) {
  const world = makeWorld();
  onTestFinished(world.remove);
  const state = join(world.home, '.curfew');
  const path = join(state, 'audit.db');
  const log = {
    world,
    state,
    path,
    head: join(state, 'audit.chain.head'),
    key: join(state, 'audit.chain.key'),
    append: (...more) => using(new LogWriter(path), (writer) => writer.append(more)),
    record: (...more) => using(new LogWriter(path), (writer) => writer.record(more)),
    read: (query) => using(LogReader.open(path), query),
    events: () => log.read((reader) => reader.after(0, -1)),
    sql: (work) => using(new Database(path), typeof work === 'string' ? (db) => db.exec(work) : work),
    problems: () => verifyStore(path).problems.join('\n'),
    exported: (session) => [...exportLog(path, session)].join('').trimEnd().split('\n'),
    verifyText(text, logPath = path) {
      writeFileSync(join(world.temp, 'export.jsonl'), text);
      return verifyExport(join(world.temp, 'export.jsonl'), logPath);
    },
  };
  if (events.length > 0) log.append(...events);
  return log;
}
