// Another machine's files cannot be looked at, so only their names say what they are.
import { isToolFile, isToolFolder, isUsualOutputFolder } from './regenerable.js';

const SCRATCH =
  /^(\/var|\/data\/local)?\/tmp\/.*[^*]|^\/var\/(cache|lib\/apt\/lists)\/|\/\.?cache\/|^\/(dev|proc|sys|run)\/|\.(pid|lock|sock|tmp|swp|log(\.\d+|\.\*)?(\.gz)?)$|nohup\.out$/;
const DATA_FILE = /\.(db|sqlite3?|duckdb|rdb|aof|mdb)$|(^|\/)(\.env(\.\w+)?|authorized_keys)$/;
const DATA_FOLDER = /(^|\/)(data|uploads?|storage|volumes?|pgdata)(\/|$)|^\/var\/lib\//;

export const isRemoteScratch = (path: string): boolean =>
  SCRATCH.test(path) ||
  path.split('/').some((name) => isToolFolder(name) || isUsualOutputFolder(name) || isToolFile(name));

export const isBackup = (path: string): boolean => /backup|dump|\.bak\b/i.test(path);

/** It holds what an application keeps or is set up with, which no deploy puts back. */
export const holdsData = (path: string): boolean => DATA_FILE.test(path) || DATA_FOLDER.test(path);
