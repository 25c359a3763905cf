// Where Pi looks for extensions, and what makes it pass over Curfew's.
import { dirname, join } from 'node:path';
import { dig } from '../../../base/fields.js';
import { profile } from '../../../core/model/agents/pi.js';
import { matchesPattern } from '../../../core/shell/patterns.js';
import type { AgentLocation, HookFiles, OffSwitch } from '../adapter.js';
import { jsonIn } from '../config.js';
import { PLUGIN_FILE, pluginSource } from '../plugin/index.js';
import { inUserFolder } from '../protocol.js';
import plugin from './plugin.raw.js?raw';

const MAX_IGNORE_BYTES = 2 ** 20;
const ENTRY = `extensions/${PLUGIN_FILE}`;

export const settings: HookFiles = {
  file: (env) => inUserFolder(profile, env, ENTRY),
  sources: (commands) => pluginSource(plugin, commands),
  offSwitches: (where) => [...exclusions(where), ...soleExtensions(where), ...ignoreRules(where)],
};

/** `pi config` writes these. A path with `+` outranks a glob with `!`, and a path with `-` outranks both. */
function exclusions({ env, files }: AgentLocation): OffSwitch[] {
  const file = inUserFolder(profile, env, 'settings.json');
  const patterns = [jsonIn(file, files).extensions].flat().filter((entry) => typeof entry === 'string');
  const covers = (pattern: string): boolean =>
    [PLUGIN_FILE, ENTRY, settings.file(env)].some((path) => matchesPattern(pattern.replace(/^\.\//, ''), path));
  const marked = (mark: string) => patterns.find((pattern) => pattern.startsWith(mark) && covers(pattern.slice(1)));
  const excluding = marked('-') ?? (marked('+') ? undefined : marked('!'));
  return excluding ? [{ file, what: `lists "${excluding}" under extensions` }] : [];
}

/** Any of these makes Pi take the whole folder for one extension. */
function soleExtensions({ env, files }: AgentLocation): OffSwitch[] {
  const folder = dirname(settings.file(env));
  const manifest = join(folder, 'package.json');
  const listed = [dig(jsonIn(manifest, files), 'pi', 'extensions') ?? []].flat().map(String);
  if (listed.some((entry) => entry.endsWith(PLUGIN_FILE))) return [];
  const indexes = ['index.ts', 'index.js'].map((name) => join(folder, name)).filter((path) => files.kind(path));
  return (listed.length > 0 ? [manifest] : indexes).map((file) => ({
    file,
    what: 'makes Pi load nothing else from that folder',
    fix: 'Move it into a folder of its own there.',
  }));
}

/** As in git, the last rule that matches decides. */
function ignoreRules({ env, files }: AgentLocation): OffSwitch[] {
  const last = ['.gitignore', '.ignore', '.fdignore']
    .map((name) => join(dirname(settings.file(env)), name))
    .flatMap((file) =>
      (files.text(file, MAX_IGNORE_BYTES) ?? '').split('\n').map((rule) => ({ file, rule: rule.trim() })),
    )
    .findLast(({ rule }) => matchesPattern(rule.replace(/^!?(\/|\*\*\/)?/, ''), PLUGIN_FILE));
  if (!last || last.rule.startsWith('!')) return [];
  return [{ file: last.file, what: `ignores ${PLUGIN_FILE}`, fix: `Add the line !${PLUGIN_FILE} at its end.` }];
}
