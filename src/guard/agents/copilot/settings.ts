// Where Copilot CLI keeps its hooks, and what stops them from running.

import { join } from 'node:path';
import { profile } from '../../../core/model/agents/copilot.js';
import type { AgentLocation, HookList, OffSwitch } from '../adapter.js';
import { commandLineWithFallback } from '../command.js';
import { jsonIn } from '../config.js';
import { inUserFolder } from '../protocol.js';

export const denial = (reason: string) => ({ permissionDecision: 'deny', permissionDecisionReason: reason });

export const settings: HookList = {
  file: (env) => inUserFolder(profile, env, 'hooks/curfew.json'),
  blank: { version: 1 },
  allowsComments: false,
  entry: (command) => ({
    type: 'command',
    bash: commandLineWithFallback(command, denial),
    timeoutSec: command.timeoutSeconds,
  }),
  offSwitches,
  managed: { file: '/etc/github-copilot/policy.d/curfew.json', outranks: /disableAllHooks|disabledHooks/ },
};

/** It obeys a project's settings for Claude Code too. */
function offSwitches({ env, startDir, files }: AgentLocation): OffSwitch[] {
  const project = ['.github/copilot', '.claude'].flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => join(startDir, folder, name)),
  );
  return [settings.file(env), inUserFolder(profile, env, 'settings.json'), ...project].flatMap((file) => {
    const { disableAllHooks, disabledHooks } = jsonIn(file, files);
    if (disableAllHooks === true) return [{ file, what: 'sets disableAllHooks' }];
    // The list holds hashes that only Copilot can compute.
    const someAreOff = Array.isArray(disabledHooks) && disabledHooks.length > 0;
    const fix = 'Empty that list, and remove the hooks that you do not want from their files.';
    return someAreOff ? [{ file, what: "lists disabledHooks, which may be Curfew's", fix }] : [];
  });
}
