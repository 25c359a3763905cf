// Secrets that show what they are: tokens with their issuer's prefix, private keys, and passwords in addresses.
import { isLoopback } from '../../base/addresses.js';
import { type SecretSpan, spanOf } from './span.js';
import { isPlaceholder, looksRandom } from './values.js';

const WORD = '[A-Za-z0-9]{20,}';
const DASHED = '[\\w-]{16,}';

const ISSUERS: Readonly<Record<string, string>> = {
  GitHub: `gh[pousr]_${WORD}|github_pat_${DASHED}`,
  GitLab: `gl(?:pat|rt|dt|ptt)-${DASHED}`,
  npm: `npm_${WORD}`,
  PyPI: `pypi-Ag${DASHED}`,
  RubyGems: `rubygems_${WORD}`,
  Docker: `dckr_[po]at_${DASHED}`,
  AWS: '(?:AKIA|ASIA)[A-Z0-9]{16,}',
  Google: `(?:AIza|GOCSPX-|ya29\\.)${DASHED}`,
  DigitalOcean: `do[opr]_v1_${WORD}`,
  Anthropic: 'sk-ant-[\\w-]{12,}',
  OpenRouter: 'sk-or-[\\w-]{12,}',
  OpenAI: `sk-(?:proj|svcacct|admin|live|test)-[\\w-]{12,}|sk-${WORD}`,
  HuggingFace: `hf_${WORD}`,
  Groq: `gsk_${WORD}`,
  xAI: `xai-${WORD}`,
  Replicate: `r8_${WORD}`,
  Perplexity: `pplx-${WORD}`,
  Stripe: `[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_${WORD}`,
  Shopify: `shp(?:at|ss|ca)_${WORD}`,
  Slack: '(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}',
  SendGrid: `SG\\.[\\w-]{16,40}\\.${DASHED}`,
  Supabase: `sbp_${WORD}|sb_secret_${DASHED}`,
  PlanetScale: `pscale_(?:tkn|pw)_${DASHED}`,
  Netlify: `nfp_${WORD}`,
  Vault: `hv[sb]\\.${DASHED}`,
  Doppler: `dp\\.(?:pt|st|sa|ct)\\.[\\w.-]{30,}`,
  Tailscale: `tskey-${DASHED}`,
  Sentry: `sntry[su]_${DASHED}`,
  Grafana: `gl(?:sa|c)_${DASHED}`,
  Linear: `lin_api_${WORD}`,
  Notion: `ntn_${WORD}`,
  Figma: `figd_${DASHED}`,
  Atlassian: `ATATT3${DASHED}`,
  Postman: `PMAK-${DASHED}`,
  Databricks: `dapi${WORD}`,
  age: 'AGE-SECRET-KEY-1[A-Z0-9]{20,}',
};
const WEB_TOKEN = '(?<![_-])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*';
const TOKEN = new RegExp(
  `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${[...Object.values(ISSUERS), WEB_TOKEN].join('|')})`,
  'g',
);

const PRIVATE_KEY =
  /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z0-9 ]{1,50}-----|(?:(?:\s|\\[nr]){1,40}(?:[\w+/=]{16,}|(?:Proc-Type|DEK-Info): \S{1,80})){1,400}))/dg;

/** In each, the first group that took part is the secret. A pattern is compiled only once its hint is met. */
const IN_ADDRESSES: readonly (readonly [hint: string, RegExp])[] = [
  ['://', /:\/\/[^\s:/?#'"]{0,200}:(?!\d{1,5}[/?#])([^\s/'"]{1,500}|[^\s@'"]{1,100})@/dg],
  ['://', /:\/\/([\w-]{20,500})@/dg],
  ['@tcp(', /:([^\s:'"]{1,200})@tcp\(/dg],
  ['hooks', /(?:hooks\.slack\.com\/[a-z]{1,12}|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{10,})/dg],
  ['/bot', /\/bot(\d{6,12}:[\w-]{12,})/dg],
];

/** Whatever has one of the shapes, examples included. */
export function shapesIn(text: string): SecretSpan[] {
  const found: (SecretSpan | undefined)[] = [];
  for (const { index, 0: token } of tokensIn(text))
    found.push({ start: index, end: index + token.length, kind: 'token' });
  if (text.includes('PRIVATE KEY')) for (const match of text.matchAll(PRIVATE_KEY)) found.push(spanOf(match, 'key'));
  for (const [hint, pattern] of IN_ADDRESSES)
    if (text.includes(hint)) for (const match of text.matchAll(pattern)) found.push(spanOf(match, 'url'));
  return found.filter((span) => span !== undefined);
}

/** Every token has a run of this many word characters. */
const RUN = 18;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));
const MAY_BE_TOKEN = /[_.-]|A[KS]IA|AIza|ATATT|dapi/;
/** What `TOKEN` looks back at. */
const MARGIN = 3;

/** Words are tried from their far end, so that most of a text is never looked at. */
function* tokensIn(text: string): Generator<{ index: number; 0: string }> {
  const isInWord = (at: number): boolean => at < text.length && IN_WORD[text.charCodeAt(at)] === 1;
  for (let start = 0; start + RUN <= text.length; ) {
    let gap = start + RUN - 1;
    while (gap >= start && isInWord(gap)) gap--;
    if (gap >= start) {
      start = gap + 1;
      continue;
    }
    let end = start + RUN;
    while (isInWord(end)) end++;
    const from = Math.max(0, start - MARGIN);
    const word = text.slice(from, end);
    if (MAY_BE_TOKEN.test(word))
      for (let match = TOKEN.exec(word); match; match = TOKEN.exec(word))
        yield { index: from + match.index, 0: match[0] };
    start = end;
  }
}

const COUNTS_UP = /123456|abcdefg/i;
/** What the issuer hands out for use in tests and in browsers. */
const MEANT_TO_BE_SEEN = /^(?:eyJ|[sr]k[_-]test)/;
/** Beside these, a key of Google's is one that every copy of a site or an app holds. */
const SHIPS_IN_APP =
  /firebase|authDomain|current_key|maps\.google|com\.google\.android\.|GCM_SENDER_ID|GOOGLE_APP_ID|GMS\w+\.provideAPIKey/i;
const NOT_ELSEWHERE = /example|\.(?:test|local|invalid)$|^host\.(?:docker|containers)\.internal$/;
const EXACT_LENGTHS: Readonly<Record<string, number>> = { AKIA: 20, ASIA: 20, AIza: 39 };
const MIN_TOKEN_LENGTH = 24;

/** What it is, as in "a GitHub token", if the shape leaves no doubt that it is a working secret. */
export function certainly(text: string, { start, end, kind }: SecretSpan): string | undefined {
  const value = text.slice(start, end);
  if (kind === 'key')
    return /[A-Za-z0-9+/]{40}/.test(value) && !/x{8}|\.{3}/i.test(value) ? 'a private key' : undefined;
  if (isPlaceholder(value) || COUNTS_UP.test(value)) return undefined;
  const before = text.slice(Math.max(0, start - 300), start);
  const after = text.slice(end, end + 300);
  if (kind === 'url') return looksRandom(value) ? inAddress(before, after) : undefined;
  if (kind !== 'token' || MEANT_TO_BE_SEEN.test(value)) return undefined;
  const length = EXACT_LENGTHS[value.slice(0, 4)];
  if (length ? value.length !== length : value.length < MIN_TOKEN_LENGTH || !looksRandom(value)) return undefined;
  // Long stretches of base64 hold every short prefix by chance, and a signed address holds its key's id on purpose.
  if (/[A-Za-z0-9+/]{20}[+/]$|(?:Credential|AccessKeyId)=$/.test(before) || /^[+/][A-Za-z0-9+/]{20}/.test(after))
    return undefined;
  if (value.startsWith('AIza') && SHIPS_IN_APP.test(before + after)) return undefined;
  const issuer = Object.keys(ISSUERS).find((name) => new RegExp(`^(?:${ISSUERS[name]})`).test(value));
  return `a token for ${issuer}`;
}

function inAddress(before: string, after: string): string | undefined {
  const service = /(slack|discord|telegram)\S*$/.exec(before)?.[1];
  if (!after.startsWith('@')) return service && `a secret address at ${service}`;
  const host = /^@(?:tcp\()?([\w.-]*)/.exec(after)?.[1] ?? '';
  // With no password before it, the name is often a public one, as in Sentry's addresses.
  const isElsewhere = host.includes('.') && !isLoopback(host) && !NOT_ELSEWHERE.test(host);
  return isElsewhere && before.endsWith(':') ? 'a password in an address' : undefined;
}
