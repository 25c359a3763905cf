// Codex's tools as actions. It reads and searches through the shell.

import { text } from '../../../base/fields.js';
import { patchActions } from '../../../core/effects/patch.js';
import type { Call } from '../../../core/model/call.js';
import { callOf, mcpActions, type Translate } from '../tools.js';

const TOOLS = new Map<string, Translate>([
  // No hook fires for `write_stdin`, and the payload does not say whether a terminal was asked for.
  ['Bash', (input) => [{ kind: 'shell', command: text(input, 'command'), unseenInput: true }]],
  ['apply_patch', (input) => patchActions(text(input, 'command'))],
  ['view_image', (input) => [{ kind: 'read', path: text(input, 'path') }]],
]);

export const codexCall = (tool: string, input: unknown, cwd: string): Call =>
  callOf(tool, input, cwd, TOOLS.get(tool) ?? (() => mcpActions(tool)));
