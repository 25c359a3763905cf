// A user who has hooks of their own beside the machine's gets each event twice. Neither hook can know that the other
// will run, so both judge it: one after the other and under one id, as when a call is judged again after a crash.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import type { Fields } from '../../base/fields.js';
import { sha256 } from '../../base/hash.js';
import { type Lock, tryLockFile } from '../../base/lock.js';
import { diskFiles } from '../../state/facts/files.js';
import type { Adapter } from '../agents/adapter.js';
import type { HookRequest } from './request.js';

/** The longest that judging takes. */
const WAIT_MS = 20_000;
const MAX_SETTINGS_BYTES = 16 * 2 ** 20;

export interface Turn {
  /** The same for both hooks. */
  readonly id: string;
  readonly lock?: Lock;
}

/** Undefined where there is only one kind of hook. */
export function takeTurn(request: HookRequest, { settings, gates }: Adapter, payload: Fields): Turn | undefined {
  if (!('managed' in settings && settings.managed)) return undefined;
  const files = diskFiles();
  const namesHook = (file: string): boolean => files.text(file, MAX_SETTINGS_BYTES)?.includes('/bin/hook') ?? false;
  if (!namesHook(settings.managed.file) || !namesHook(settings.file(request.env))) return undefined;
  // With nothing to tell a repeated call from the first, it would be let by on the first one's approval.
  if (gates.includes(request.event) && !(payload.tool_use_id || payload.timestamp)) return undefined;
  const id = sha256(`${request.event}\0${JSON.stringify(payload)}`).slice(0, 32);
  const folder = join(request.stateDir, 'turns');
  const lock = attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return tryLockFile(join(folder, `${id.charAt(0)}.lock`), WAIT_MS);
  });
  return { id, lock };
}
