// Tells from the name of a variable, flag, header or key whether its value is a secret.
import { words } from '../model/tables.js';

/** Every secret name holds one of these, so a search for them passes over most text. */
export const NAME_HINT = 'pass|pwd|secret|token|key|auth|cred|cookie|sig|dsn|pat|jwt|bearer|webhook|salt|mnemonic';

const HINT = new RegExp(NAME_HINT, 'i');
const SECRET_WORD =
  /(?:password|passwd|passphrase|passcode|secret|token|(?:api|access|secret|private)key|(?:store|key|ssh|require)pass)$|^(?:pass|authorization|creds|credentials?|mnemonic)$/;
const WEAK_WORD = /^(?:auth|cookie|sig|signature|dsn|jwt|bearer|salt)$/;
/** Secret only after another word: `MYSQL_PWD`, but not `PWD`. */
const SECRET_ENDING = /^(?:pwd|pat|key|webhook)$/;
const ORDINARY_KEY = new Set(
  words('public pub publishable primary foreign sort cache partition object row issue project host idempotency s3 gpg'),
);
/** The value describes a secret without being one: `TOKEN_FILE`, `--password-stdin`. */
const ABOUT_A_SECRET = new Set(
  words(`file path dir url uri name id arn count type length size limit ttl expiry timeout stdin env sock mode method helper
    provider enabled required user username domain endpoint host issuer audience algorithm header prefix ref store policy
    js jsx ts tsx py go rs rb java md txt json yaml yml`),
);
/** These say which secret it is: `GITHUB_TOKEN_RW`. */
const QUALIFIER = /^(?:rw|ro|prod|production|staging|live|dev|test|old|new|base|b|v|value|data|hex)$/;
/** Made to be handed to browsers, or no login at all. */
const PUBLIC_PREFIX =
  /^(?:(?:NEXT|NUXT|EXPO)_PUBLIC|PUBLIC|VITE|REACT_APP|GATSBY|STARSHIP)_(?!.*(?:SECRET|PASSWORD))|_ANON_KEY$/;
const PUBLIC_WORD =
  /^(?:ids?|uuid|public|pub|publishable|arn|ami|address|sha|hash|commit|rev|revision|version|digest|checksum|fingerprint|host|hostname|bucket|project|ref|tenant|account|cluster|region|image|tag|model|name|user|username|authority|certificate|cert|context|path|dir)$/;

export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/s3|[a-z]+/g) ?? [];

/** Under a `certain` name any value is a secret. Under a `possible` one, the value must look the part. */
export function secrecyOf(name: string): 'certain' | 'possible' | undefined {
  if (!HINT.test(name)) return undefined;
  const all = wordsOf(name);
  if (all[0] === 'no') return undefined;
  if (ABOUT_A_SECRET.has(all.at(-1) ?? '')) return undefined;
  const isStrong = (word: string, at: number): boolean =>
    SECRET_WORD.test(word) || (at > 0 && SECRET_ENDING.test(word) && !ORDINARY_KEY.has(all[at - 1] ?? ''));
  const last = all.findLastIndex((word) => !QUALIFIER.test(word));
  if (isStrong(all[last] ?? '', last)) return 'certain';
  return all.some((word, at) => isStrong(word, at) || WEAK_WORD.test(word)) ? 'possible' : undefined;
}

export const isSecretName = (name: string): boolean => secrecyOf(name) !== undefined;

/** Whether the name says that its value may be seen, however random that looks. */
export const isPublicName = (name: string): boolean =>
  PUBLIC_PREFIX.test(name) ||
  (!isSecretName(name) &&
    wordsOf(name)
      .slice(-2)
      .some((word) => PUBLIC_WORD.test(word)));
