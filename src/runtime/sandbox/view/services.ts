// Sockets that lead to services outside. A read-only mount does not stop a program from connecting to one.

import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Facts } from '../../../core/model/facts.js';
import type { ViewBuilder } from './builder.js';
import { OUTSIDE_SERVICE, READ_ONLY } from './objections.js';

/** They look up users, and nothing else. */
const USER_DIRECTORIES = ['/run/systemd/userdb', '/var/lib/sss/pipes/nss'];
/** They look up hosts, which would carry names past the network rules. */
const RESOLVERS = ['/run/nscd', '/run/systemd/resolve', '/run/avahi-daemon'];
/** Programs and drives that some systems keep in /run. */
const NOT_SERVICES = ['/run/current-system', '/run/opengl-driver', '/run/media'];

/** Libraries try these on their own and do without them, so a refusal is no news. */
export const isIncidental = (path: string): boolean =>
  [...RESOLVERS, '/run/systemd/journal', '/dev/log'].some((service) => path.startsWith(service));

/** Agents ask tmux what the terminal can do, and go on without an answer. */
export const isTerminalQuery = ([program = '', ...args]: readonly string[]): boolean =>
  basename(program) === 'tmux' && /^(display|show|list)/.test(args.find((arg) => !/^[-/]/.test(arg)) ?? '');

export const lookupServices = (ownNetwork: boolean): string[] => [
  ...USER_DIRECTORIES,
  ...(ownNetwork ? [] : RESOLVERS),
];

/** Docker, D-Bus and most agents for keys listen here. */
export function hideRunFolder(view: ViewBuilder): void {
  if (view.at('/run').access === 'none') return;
  view.hide('/run', OUTSIDE_SERVICE);
  for (const path of NOT_SERVICES) view.show(path, READ_ONLY);
}

/** For kernels whose Landlock cannot refuse them: tmux, X11 and editors listen in /tmp. */
export function hideListeningSockets(view: ViewBuilder, granted: (path: string) => boolean, { files }: Facts): void {
  for (const [, path = ''] of readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm)) {
    if (files.kind(path) === 'other' && view.at(path).access !== 'none' && !granted(files.realPath(path)))
      view.hide(path, OUTSIDE_SERVICE);
  }
}
