import { shellQuoted } from '../../base/text.js';
import type { Finding } from '../../core/model/decision.js';
import type { Facts } from '../../core/model/facts.js';
import { display } from '../../core/places/names.js';
import { objections } from '../../core/rules/objections.js';
import { printSecret } from '../../core/rules/safety/secrets.js';
import { likelySecretsIn, MASK, secretsToKeepBack } from '../../core/secrets/mask.js';
import { joined, replaced } from '../../core/secrets/span.js';
import { MAX_SETTINGS_BYTES, secretsOfFile } from '../../core/secrets/stores.js';

const MAX_VIEW = 32_000;

/** If all that a call would do wrong is to show files whose secrets can be told from the rest: those files, masked. */
export function maskedFiles(findings: readonly Finding[], cwd: string, facts: Facts): string | undefined {
  const paths = objections(findings).map(({ rule, verdict, effect }) =>
    rule === printSecret.id && verdict === 'ask' && effect?.kind === 'reveal' ? effect.secret.path : undefined,
  );
  const views = [...new Set(paths)].map((path) => path && viewOf(path, cwd, facts));
  return views.every(Boolean) ? views.join('\n') : undefined;
}

function viewOf(path: string, cwd: string, facts: Facts): string | undefined {
  const target = { resolved: true, path } as const;
  const file = secretsOfFile(target, facts);
  const text = file ? file.text : facts.files.text(path, MAX_SETTINGS_BYTES);
  if (text === undefined) return undefined;
  const secrets = [...(file?.secrets ?? likelySecretsIn(text)), ...secretsToKeepBack(text, path, cwd, facts)];
  const masked = replaced(text, joined(secrets), MASK).trimEnd();
  const name = display(target, facts);
  const shown =
    masked.length > MAX_VIEW ? `${masked.slice(0, MAX_VIEW)}\n… [${masked.length - MAX_VIEW} more characters]` : masked;
  const quoted = shellQuoted(path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path);
  const inPlace = process.platform === 'darwin' ? "-i ''" : '-i';
  const append = `printf '${text.endsWith('\n') ? '' : '\\n'}%s\\n' 'NAME=value' >> ${quoted}`;
  const howToEdit = /^(export )?\w+=/m.test(text)
    ? `To change a line, run \`sed ${inPlace} 's|^NAME=.*|NAME=value|' ${quoted}\`. To add one, run \`${append}\`.`
    : `To change a line, run \`sed ${inPlace} 's|old|new|' ${quoted}\`.`;
  return `--- ${name}\n${shown}\n--- end of ${name}\n${howToEdit}`;
}
