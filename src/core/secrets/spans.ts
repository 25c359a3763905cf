// Finds secrets in text, in linear time: every pattern either has bounded repeats or consumes what it scans.
import { isSecretName } from './names.js';

export interface SecretSpan {
  readonly start: number;
  readonly end: number;
  /** `named` values are secret by the name before them; the others by their own shape. */
  readonly kind: 'token' | 'key' | 'url' | 'named';
}

const TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${[
    'gh[pousr]_[A-Za-z0-9]{20,}',
    '(?:github_pat_|gl(?:pat|rt|dt|ptt)-|pypi-Ag|AIza|GOCSPX-|ya29\\.|dckr_pat_|hv[sb]\\.|tskey-|sntry[su]_)[\\w-]{16,}',
    'sk-(?:ant|proj|svcacct|admin|or|live|test)-[\\w-]{12,}',
    '(?:sk-|npm_|hf_|gsk_|xai-|r8_|pplx-|sbp_|shp(?:at|ss|ca)_|do[opr]_v1_|lin_api_|ntn_|whsec_|dapi)[A-Za-z0-9]{20,}',
    '[sr]k_(?:live|test)_[A-Za-z0-9]{10,}',
    '(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}',
    '(?:AKIA|ASIA)[A-Z0-9]{16,}',
    'SG\\.[\\w-]{16,40}\\.[\\w-]{16,}',
    'AGE-SECRET-KEY-1[A-Z0-9]{20,}',
    '(?<![_-])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*',
  ].join('|')})`,
  'g',
);

/** In each, the first group that took part is the secret. A pattern is compiled only once its hint is met. */
const SHAPES: readonly (readonly [SecretSpan['kind'], hint: string | RegExp, RegExp])[] = [
  [
    'key',
    'PRIVATE KEY',
    /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z0-9 ]{1,50}-----|(?:(?:\s|\\[nr]){1,40}(?:[\w+/=]{16,}|(?:Proc-Type|DEK-Info): \S{1,80})){1,400}))/dg,
  ],
  ['url', '://', /:\/\/[^\s:/?#'"]{0,200}:(?!\d{1,5}[/?#])([^\s/'"]{1,500}|[^\s@'"]{1,100})@/dg],
  ['url', '://', /:\/\/([\w-]{20,500})@/dg],
  ['url', 'hooks', /(?:hooks\.slack\.com\/[a-z]{1,12}|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{10,})/dg],
  ['named', /bearer/i, /\bbearer {1,4}((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{8,}|[\w.~+/=-]{20,})/dgi],
  [
    'named',
    'curl',
    /(?<!\S)(?:-[a-zA-Z]{0,6}[uU] {0,4}|--(?:proxy-)?user[ =])(?:'[^\s:']{0,100}:([^']{1,500})|"[^\s:"]{0,100}:([^"]{1,500})|[^\s:'"]{0,100}:([^\s'"]{1,500}))/dg,
  ],
  [
    'named',
    /mysql|maria/,
    /\b(?:mysql|mariadb)[^\n|;&]{0,200}? -p(?:'([^']{1,200})|"([^"]{1,200})|([^\s'"]{1,200}))/dg,
  ],
  [
    'named',
    /sshpass|login|mongo|redis-cli/,
    /\b(?:(?:sshpass|login|mongo)[^\n|;&]{0,200}? -p|redis-cli[^\n|;&]{0,200}? -a) {0,4}(?:'([^']{1,200})|"([^"]{1,200})|([^\s'"]{1,200}))/dg,
  ],
  ['named', /identified|password/i, /\b(?:identified by|password) {1,4}'([^'\n]{1,200})'/dgi],
  [
    'named',
    ' is ',
    /\b(?:password|passphrase|secret|token|key) is {1,4}(?:["'`]([^"'`\n]{1,200})|((?=\S{0,40}\d)\S{6,}))/dgi,
  ],
  [
    'named',
    'config',
    /\b(?:configure|config) set \S{0,200}(?:secret_access_key|token|password) {1,4}['"]?([^\s'"]+)/dgi,
  ],
  // Whatever follows the name that a secret manager is given, and whatever is piped to one.
  [
    'named',
    /secret|vault|put-parameter|config:set/,
    /\b(?:secrets? (?:set|put|create)|create secret|vault (?:kv put|kv patch|write)|put-parameter|put-secret-value|(?:create|update)-secret|config:set) (?:[\w/.-]{1,200} |[\w.-]{1,200}=)((?:'[^']{0,4000}'|"[^"]{0,4000}"|[^\n;&|<`'"]){1,1000})/dg,
  ],
  [
    'named',
    /secret|-stdin|with-token|sudo -S/,
    /\b(?:echo|printf) (?:-n |['"]%s['"] )?(?:'([^']{1,500})'|"([^"]{1,500})"|([^\s|]{1,500})) ?\|[^\n;&|]{0,200}?(?:secrets? (?:set|put|create|versions)|-stdin|--with-token|sudo -S)/dg,
  ],
];

/** A name and what binds a value to it: `NAME=`, `"name": `, `name => `, `--name `. */
const BINDING =
  /(?<![\w.-])(?:([\w.-]{1,80})\\?["']?\]?[ \t]{0,8}(=>|:=|=(?!=)|:(?![:/]))[ \t]{0,8}|(--[\w-]{1,60})[ \t]{1,8}(?!-))/g;
const QUOTED = /\\"(.*?)(?:\\"|$)|"(.*?)(?:(?<!\\)"|$)|'(.*?)(?:'|$)/dmy;
const BARE = /(\S+?)(?=$|[\s'"`]|[;,)}](?:\s|$)|&&|[&;][\w-]{1,40}=)/dy;
const HEADER_VALUE = /(?:(?:bearer|basic|token|digest) +)?([^\n'"]+)/diy;
/** Hiding a switch, or a variable that names a secret, would only cost the reader. */
const NO_SECRET = /^(?:\[redacted\]|[[{]|true|false|null|none|undefined)$/;
const REFERENCE = /^\$(?:[({]|[A-Z_][A-Z\d_]*$|[a-z_]+$)/;

function spanOf({ indices, input }: RegExpExecArray, kind: SecretSpan['kind']): SecretSpan | undefined {
  const [start = 0, end = 0] = indices?.slice(1).find(Boolean) ?? [];
  const value = input.slice(start, end);
  const isReference = input[start - 1] !== "'" && REFERENCE.test(value);
  return value === '' || isReference || NO_SECRET.test(value) ? undefined : { start, end, kind };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function* namedValues(text: string): Generator<SecretSpan | undefined> {
  for (let binding = matchAt(BINDING, text, 0); binding; ) {
    const name = binding[1] ?? binding[3] ?? '';
    let at = binding.index + binding[0].length;
    if (isSecretName(name)) {
      const isHeader = binding[2] === ':' && /(?:authorization|cookie)$/i.test(name);
      const value = matchAt(QUOTED, text, at) ?? matchAt(isHeader ? HEADER_VALUE : BARE, text, at);
      if (value) {
        const isProse =
          binding[2] === ':' && !isHeader && !/pass/i.test(name) && /^[a-z]{1,10} [a-z]/.test(text.slice(at, at + 12));
        if (!isProse) yield spanOf(value, 'named');
        at += value[0].length;
      }
    }
    binding = matchAt(BINDING, text, at);
  }
}

/** In order, and without overlaps. */
export function secretSpans(text: string): SecretSpan[] {
  const found: (SecretSpan | undefined)[] = [];
  if (/[\w.-]{18}/.test(text)) {
    for (const { index, 0: token } of text.matchAll(TOKEN))
      found.push({ start: index, end: index + token.length, kind: 'token' });
  }
  for (const [kind, hint, pattern] of SHAPES) {
    if (typeof hint === 'string' ? !text.includes(hint) : !hint.test(text)) continue;
    for (const match of text.matchAll(pattern)) found.push(spanOf(match, kind));
  }
  if (/[=:]|--/.test(text)) for (const span of namedValues(text)) found.push(span);
  return joined(found.filter((span) => span !== undefined));
}

/** In order, with overlapping spans made one. */
export function joined(found: readonly SecretSpan[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const span of found.toSorted((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (!last || span.start >= last.end) spans.push(span);
    else {
      const kind = last.kind === 'named' ? span.kind : last.kind;
      spans[spans.length - 1] = { start: last.start, end: Math.max(last.end, span.end), kind };
    }
  }
  return spans;
}
