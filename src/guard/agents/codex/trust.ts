// Codex runs a hook only while config.toml holds its hash, under a key made of its file and its position there.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { dig, type Fields, isFields } from '../../../base/fields.js';
import type { FileFacts } from '../../../core/model/files.js';
import type { SettingsChange } from '../adapter.js';
import { tomlOf } from '../config.js';
import { appendTable, removeTable, renameTable } from './toml-text.js';

interface Placed {
  readonly event: string;
  /** `pre_tool_use:0:0`: the event, the group's index and the handler's. */
  readonly position: string;
  readonly handler: Fields;
  readonly matcher: unknown;
}

const listAt = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.map((one) => (isFields(one) ? one : {})) : [];
const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

export function handlersIn(settings: unknown): Placed[] {
  const events = dig(settings, 'hooks');
  return Object.entries(isFields(events) ? events : {}).flatMap(([event, groups]) =>
    listAt(groups).flatMap(({ hooks, matcher }, group) =>
      listAt(hooks).map((handler, at) => ({ event, position: `${snakeCase(event)}:${group}:${at}`, handler, matcher })),
    ),
  );
}

/** Enough to know which hooks to check. Trust is granted only by the shim's exact path. */
export function looksOwn(command: unknown): boolean {
  return typeof command === 'string' && /\/bin\/hook'?(; "\$@")? codex \w+( \|\| |$)/.test(command);
}

/** SHA-256 of the hook as JSON with sorted keys and its defaults filled in. */
function hashOf({ event, handler: { command, onFailure, timeout }, matcher }: Placed): string {
  const hooks = [{ async: false, command, onFailure, timeout, type: 'command' }];
  const json = JSON.stringify({ event_name: snakeCase(event), hooks, matcher });
  return `sha256:${createHash('sha256').update(json).digest('hex')}`;
}

/** Codex resolves links in `CODEX_HOME`, but not in `~/.codex`. */
const spellingsOf = (file: string, files: FileFacts): string[] => [
  ...new Set([file, join(files.realPath(dirname(file)), basename(file))]),
];

export function untrustedEvents(config: unknown, file: string, settings: unknown, files: FileFacts): string[] {
  const isTrusted = (placed: Placed): boolean => {
    const states = spellingsOf(file, files).map((path) => dig(config, 'hooks', 'state', `${path}:${placed.position}`));
    return (
      states.some((state) => dig(state, 'trusted_hash') === hashOf(placed)) &&
      states.every((state) => dig(state, 'enabled') !== false)
    );
  };
  return handlersIn(settings).flatMap((placed) =>
    looksOwn(placed.handler.command) && !isTrusted(placed) ? placed.event : [],
  );
}

/** Trusts Curfew's hooks and no others. The user's own keep their trust when Curfew's going moves them up. */
export function retrusted(config: string, { file, before, after, isOwn, files }: SettingsChange): string {
  if (!tomlOf(config)) throw new Error('it is not valid TOML');
  const old = handlersIn(before);
  const now = handlersIn(after);
  const own = (all: Placed[]) => all.filter(({ handler }) => isOwn(handler));
  const others = (all: Placed[]) => all.filter(({ handler }) => !isOwn(handler));
  let text = config;
  for (const path of spellingsOf(file, files)) {
    const table = ({ position }: Placed): string => `hooks.state.${JSON.stringify(`${path}:${position}`)}`;
    for (const placed of own(old)) text = removeTable(text, table(placed));
    const moved = others(now);
    for (const [at, placed] of others(old).entries()) {
      const to = moved[at] ?? placed;
      if (to.position !== placed.position) text = renameTable(removeTable(text, table(to)), table(placed), table(to));
    }
    for (const placed of own(now)) {
      // The rules know a file that Curfew's hooks depend on by this comment.
      const line = `trusted_hash = "${hashOf(placed)}" # Curfew's bin/hook`;
      text = appendTable(removeTable(text, table(placed)), table(placed), line);
    }
  }
  if (!tomlOf(text)) throw new Error('its hooks.state is written in a form that Curfew cannot add to');
  return text;
}
