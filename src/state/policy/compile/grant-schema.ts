// The items under `grants:`.
import * as v from 'valibot';
import { variablesSetIn } from '../../../core/match/origin.js';
import { NEVER_LIFTED } from '../../../core/rules/grants.js';
import { rules } from '../../../core/rules/index.js';
import { parseCommand, parseHostPattern, parsePath, parsePlainPath } from './patterns.js';
import { described, mapping, matched, parsedBy, setting, unknownName } from './vocabulary.js';

const GRANTABLE = rules.map(({ id }) => id).filter((id) => !NEVER_LIFTED.includes(id));

const rule = v.picklist(GRANTABLE, ({ input }) =>
  NEVER_LIFTED.includes(String(input)) ? `no grant can lift ${input}` : unknownName('rule', input, GRANTABLE),
);

/** Unlike a pattern, it may start by setting variables. */
function parseGrantedCommand(text: string) {
  const [prefix = ''] = /^([A-Z_][A-Z\d_]*=("[^"]*"|'[^']*'|[^\s"'])*\s+)*/.exec(text) ?? [];
  const command = text.slice(prefix.length);
  const [name = ''] = command.replace(/^(["'])(.*?)\1.*/s, (_, __, word) => word.replaceAll(' ', '\0')).split(/\s/);
  const file = name.includes('/') ? name.replaceAll('\0', ' ') : undefined;
  return { ...parseCommand(command), text, file, variables: variablesSetIn(prefix) };
}

export const grantSchema = v.pipe(
  mapping({
    rule: described('The one rule that is lifted.', rule),
    command: setting('Exactly this command. * is a wildcard.', v.pipe(matched, parsedBy(parseGrantedCommand))),
    system: setting('The host, context or profile that the command is pointed at. * is a wildcard.', matched),
    host: setting('The host that is reached, or that code comes from.', v.pipe(matched, parsedBy(parseHostPattern))),
    path: setting('A path or glob, and what is below it.', v.pipe(matched, parsedBy(parsePath))),
    tool: setting("A tool's name. * is a wildcard.", matched),
    project: setting('Only in this project, or in those below this folder.', v.pipe(matched, parsedBy(parsePlainPath))),
  }),
  v.check(
    ({ command, host, path, tool }) => Boolean(command ?? host ?? path ?? tool),
    'needs a command, host, path or tool; to change a rule for every case, use overrides',
  ),
);
