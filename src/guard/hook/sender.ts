// Cursor and Copilot also run Claude Code's hooks, with payloads of their own and without the entry's arguments.

import type { Fields } from '../../base/fields.js';
import { diskFiles } from '../../state/facts/files.js';
import { unhookedEvents } from '../../state/installation/entries.js';
import { shimPathIn } from '../../state/installation/paths.js';
import { readInstallation } from '../../state/installation/record.js';
import type { Adapter } from '../agents/adapter.js';
import { jsonIn } from '../agents/config.js';
import { vsCodeChat } from '../agents/copilot/vscode.js';
import { adapterNamed, adapters } from '../agents/index.js';
import type { HookRequest } from './request.js';

export interface Sender {
  readonly adapter: Adapter;
  readonly event: string;
  /** The same payload also reaches the sender's own hook, which judges and records it. */
  readonly isCopy?: boolean;
}

export function senderOf(request: HookRequest, payload: Fields | undefined): Sender | undefined {
  const named = typeof payload?.hook_event_name === 'string' ? payload.hook_event_name : request.event;
  if (payload && request.agent === 'copilot' && vsCodeChat.sent?.(payload))
    return { adapter: vsCodeChat, event: request.event };
  const mayBeBorrowed = request.agent === 'claude' || request.agent === '';
  const borrower = mayBeBorrowed && payload && [vsCodeChat, ...adapters].find((adapter) => adapter.sent?.(payload));
  if (!borrower) {
    // Claude Code before 2.1.139 leaves out the arguments too.
    const adapter = adapterNamed(request.agent || (named && 'claude'));
    return adapter && { adapter, event: request.event || named };
  }
  const events = [...borrower.gates, ...borrower.notifications];
  const event = events.find((own) => own.toLowerCase() === named.toLowerCase()) ?? named;
  return { adapter: borrower, event, isCopy: hasOwnHook(borrower, event, request) };
}

/** In doubt it has none: a call that is judged twice does less harm than one that is not judged. */
function hasOwnHook({ settings }: Adapter, event: string, { stateDir, env }: HookRequest): boolean {
  try {
    const [file, files] = [settings.file(env), diskFiles()];
    const entry = readInstallation(stateDir)?.registrations.find((other) => other.file === file)?.entries[event];
    if (!entry || settings.offSwitches({ env, files, startDir: '/' }).length > 0) return false;
    const content = JSON.parse(JSON.stringify(jsonIn(file, files)));
    return unhookedEvents(content, { [event]: entry }, shimPathIn(stateDir)).length === 0;
  } catch {
    return false;
  }
}
