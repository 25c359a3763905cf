// Tells a user who is looking at another window that an agent waits for them.

import { basename } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { systemProgram } from '../../base/system-program.js';
import { printable } from '../../base/text.js';
import type { ApprovalRequest } from '../../state/approvals/index.js';
import type { HookContext } from './context.js';
import { abridged } from './wording.js';

const APPLESCRIPT = ['on run words', 'display notification (item 2 of words) with title (item 1 of words)', 'end run'];
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\\': '\\\\' };

interface Notifier {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: Environment;
}

/** Undefined where there is no desktop. */
export function notifierFor(title: string, body: string, env: Environment, platform: string): Notifier | undefined {
  if (platform === 'darwin') {
    const args = [...APPLESCRIPT.flatMap((line) => ['-e', line]), title, body];
    return env.__CFBundleIdentifier ? { program: 'osascript', args, env: {} } : undefined;
  }
  const { DISPLAY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS: bus } = env;
  // A project's settings can set the address, and other kinds of address start a program.
  if (!(DISPLAY || WAYLAND_DISPLAY) || (bus && !/^unix:[^;]*$/.test(bus))) return undefined;
  const args = ['--app-name=Curfew', '--', title, body.replace(/[&<>\\]/g, (char) => ENTITIES[char] ?? char)];
  return { program: 'notify-send', args, env: { DISPLAY, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS: bus } };
}

/** It does not wait, and a failure changes nothing: the agent's screen and the log say the same. */
export function notifyDesktop({ id, reasons, prompt }: ApprovalRequest, context: HookContext): void {
  const { adapter, policy, env, eventContext } = context;
  const title = printable(`Curfew held a call in ${basename(eventContext.project ?? '') || adapter.title}`);
  const next = prompt ? `Answer in ${adapter.title}.` : `To allow it: curfew approve ${id}`;
  const notifier = notifierFor(title, `${abridged(reasons)} ${next}`, env, process.platform);
  const program = notifier && policy.desktopNotifications && systemProgram(notifier.program);
  if (!program) return;
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(program, notifier.args, { env: notifier.env, cwd: '/', stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
