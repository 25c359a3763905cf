// Whether the user's own `permissions.allow` rules cover part of a call, matched as Claude Code matches them.

import { dirname, join, resolve } from 'node:path';
import { isFields } from '../../../base/fields.js';
import { rememberedFor } from '../../../base/remembered.js';
import { homeOf } from '../../../base/state.js';
import { coversPath, globPattern } from '../../../core/match/paths.js';
import type { Call } from '../../../core/model/call.js';
import type { Effect } from '../../../core/model/effect.js';
import { escapePattern, matchesPattern } from '../../../core/shell/patterns.js';
import { projectRootsOf } from '../../../state/facts/project.js';
import type { AgentLocation } from '../adapter.js';
import { settings, settingsIn } from './settings.js';

interface AllowRule {
  readonly tool: string;
  /** What stands in the brackets; absent if the rule covers every use of the tool. */
  readonly specifier?: string;
  /** What a path with one leading slash is relative to. */
  readonly base: string;
}

/** Claude Code looks through these to the command they start. */
const WRAPPERS = /^(?:(?:timeout +\d\S*|time|nice(?: +-n +\d+)?|nohup|stdbuf(?: +-\S+)+|xargs) +)+(?!-)/;

const rulesAt = rememberedFor(ownRules);

export function allows(effect: Effect, call: Call, where: AgentLocation): boolean {
  const rules = rulesAt(where);
  const covered = (tools: readonly string[], test: (specifier: string, base: string) => boolean): boolean =>
    rules.some(
      ({ tool, specifier, base }) => tools.includes(tool) && (specifier === undefined || test(specifier, base)),
    );

  if (call.actions.some(({ kind }) => kind === 'shell')) {
    const part = effect.via[0]?.trim().replace(WRAPPERS, '');
    return part !== undefined && covered(['Bash'], (specifier) => coversCommand(specifier, part));
  }
  if (call.tool.startsWith('mcp__'))
    return rules.some(({ tool }) => call.tool.startsWith(`${tool}__`) || matchesPattern(tool, call.tool));
  if ((effect.kind !== 'read' && effect.kind !== 'write') || !effect.target.resolved) return false;
  const { path } = effect.target;
  const tools = [effect.kind === 'read' ? 'Read' : 'Edit', call.tool];
  return covered(tools, (specifier, base) => coversPath(globPattern(anchored(specifier, base, where)), path));
}

/** The shared `.claude/settings.json` is left out: it is the repository's word, not the user's. */
function ownRules({ env, startDir, files }: AgentLocation): AllowRule[] {
  const user = settings.file(env);
  const folders = new Set([startDir, ...projectRootsOf(startDir, homeOf(env), files)]);
  const sources = [
    { file: user, base: dirname(user) },
    ...[...folders].map((base) => ({ file: join(base, '.claude/settings.local.json'), base })),
  ];
  return sources.flatMap(({ file, base }) => {
    const { permissions } = settingsIn(file, files);
    const entries: unknown[] = isFields(permissions) && Array.isArray(permissions.allow) ? permissions.allow : [];
    return entries.flatMap((entry) => {
      const [, tool, specifier] = /^([^(]+)(?:\((.*)\))?$/s.exec(String(entry).trim()) ?? [];
      return tool ? [{ tool, specifier: specifier === '*' ? undefined : specifier, base }] : [];
    });
  });
}

/** `*` is the only wildcard. A final ` *` or `:*` ends at a word's end, and also matches no arguments. */
function coversCommand(specifier: string, command: string): boolean {
  const pattern = specifier.replace(/:\*$/, ' *').split('*').map(escapePattern).join('*');
  return matchesPattern(pattern, command) || (pattern.endsWith(' *') && matchesPattern(pattern.slice(0, -2), command));
}

function anchored(specifier: string, base: string, { env, startDir, files }: AgentLocation): string {
  if (specifier.startsWith('//')) return resolve(specifier);
  if (specifier.startsWith('~/')) return join(files.realPath(homeOf(env)), specifier.slice(2));
  if (specifier.startsWith('/')) return join(files.realPath(base), specifier);
  return join(files.realPath(startDir), specifier.includes('/') ? specifier : `**/${specifier}`);
}
