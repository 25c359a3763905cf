// Where a log's files are. The key and head do not share the database's prefix, so `rm audit.db*` leaves a trace.
import { join } from 'node:path';

export const logPathIn = (stateDir: string): string => join(stateDir, 'audit.db');

const beside = (suffix: string) => (logPath: string) => `${logPath.replace(/\.db$/, '')}${suffix}`;

export const keyPathOf = beside('.chain.key');
export const headPathOf = beside('.chain.head');
export const spoolPathOf = beside('.pending');
export const secretsPathOf = beside('.redact');
export const lockPathOf = beside('.lock');
