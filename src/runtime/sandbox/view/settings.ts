// Tools' settings in the home folder. A tool needs them, and they often hold a token, so they are shown without it.
import type { FileFacts } from '../../../core/model/files.js';
import { isSecretName } from '../../../core/secrets/names.js';
import { redact } from '../../../core/secrets/redact.js';
import { isSecretVariable } from '../../../core/secrets/settings.js';
import type { ViewBuilder } from './builder.js';
import { READ_ONLY } from './objections.js';

export const MAX_SETTINGS_BYTES = 2 ** 20;

const ASSIGNMENT =
  /^[\s#;]*(?:(?:export|declare -x|typeset -x)\s+)?["']?([\w.-]{1,200})["']?\s*=\s*["']?(.*?)["']?\s*$/;
const ELEMENT = /<([\w.-]{1,200})>([^<]*|\s*<!\[CDATA\[[^\]]*\]\]>\s*)<\/\1>/g;
const LOGIN_IN_ADDRESS = /(?<=\bhttps?:\/\/)[^/\s]{0,2000}@/g;

/** `blank` takes the place of a line that sets a secret. */
export function withoutSecrets(text: string, blank = ''): string {
  const line = (one: string): string => {
    const [, name = '', value] = ASSIGNMENT.exec(one) ?? [];
    if (isSecretName(name) || isSecretVariable(name, value)) return blank;
    const redacted = redact(one);
    return name && redacted !== one ? blank : redacted;
  };
  return text
    .replace(LOGIN_IN_ADDRESS, '')
    .replace(ELEMENT, (element, name: string) => (isSecretName(name) ? `<${name}></${name}>` : element))
    .replace(/^.+$/gm, line);
}

/** Does nothing to a file that is visible already: that is how a grant shows it whole. */
export function showSettings(view: ViewBuilder, path: string, files: FileFacts, blank?: string): void {
  if (!files.kind(path)) return;
  const text = view.at(path).access === 'none' ? files.text(path, MAX_SETTINGS_BYTES) : undefined;
  if (text === undefined) return;
  const shown = withoutSecrets(text, blank);
  view.set(path, { access: 'read', exempt: true, objection: READ_ONLY, text: shown === text ? undefined : shown });
}
