import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The user's PATH may lead into the project, and what lies there is the confined program's to change. */
export const SYSTEM_PATH = '/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin:/home/linuxbrew/.linuxbrew/bin';

export const systemProgram = (name: string): string | undefined =>
  SYSTEM_PATH.split(':')
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
