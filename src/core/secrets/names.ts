// Tells from the name of a variable, flag, header or key whether its value is a secret.

const HINT = /pass|pwd|secret|token|key|auth|cred|cookie|sig|dsn|pat|jwt|bearer|webhook|salt|mnemonic/i;
const SECRET_WORD =
  /(?:password|passwd|passphrase|passcode|secret|token|(?:api|access|secret|private)key)$|^(?:pass|auth|authorization|creds|credentials?|cookie|sig|signature|dsn|jwt|bearer|salt|mnemonic)$/;
/** Secret only after another word: `MYSQL_PWD`, but not `PWD`. */
const SECRET_ENDING = /^(?:pwd|pat|key|webhook)$/;
const ORDINARY_KEY =
  /^(?:public|pub|primary|foreign|sort|cache|partition|object|row|issue|project|host|idempotency|s3)$/;
/** The value describes a secret without being one: `TOKEN_FILE`, `--password-stdin`. */
const ABOUT_A_SECRET =
  /^(?:file|path|dir|url|uri|name|id|arn|count|type|length|size|limit|ttl|expiry|timeout|stdin|env|sock|mode|method|helper|provider|enabled|required|user|username|js|jsx|ts|tsx|py|go|rs|rb|java|md|txt|json|yaml|yml)$/;

export function isSecretName(name: string): boolean {
  if (!HINT.test(name)) return false;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g);
  const last = words?.at(-1);
  if (!words || !last || words[0] === 'no' || ABOUT_A_SECRET.test(last)) return false;
  if (words.some((word) => SECRET_WORD.test(word))) return true;
  return words.some((word, at) => at > 0 && SECRET_ENDING.test(word) && !ORDINARY_KEY.test(words[at - 1] ?? ''));
}
