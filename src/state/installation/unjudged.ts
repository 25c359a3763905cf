// Remembers the last time that an agent ran a call without asking Curfew, so that `doctor` can say so.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStateFile, writeStateFile } from '../../base/state-file.js';

interface Unjudged {
  readonly session: string;
  readonly ts: string;
}

const fileOf = (stateDir: string, agent: string): string => join(stateDir, 'unjudged', `${agent}.json`);

export const noteUnjudged = (stateDir: string, agent: string, session: string): void =>
  writeStateFile(fileOf(stateDir, agent), { session, ts: new Date().toISOString() });

export const lastUnjudged = (stateDir: string, agent: string): Unjudged | undefined =>
  readStateFile<Unjudged>(fileOf(stateDir, agent));

export const forgetUnjudged = (stateDir: string, agent: string): void =>
  rmSync(fileOf(stateDir, agent), { force: true });
