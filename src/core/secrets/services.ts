// Whether a secret is being used with the service that it is for.
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import { secretsNear } from './around.js';
import { wordsOf } from './names.js';
import { MAX_SETTINGS_BYTES } from './stores.js';

/** Words in a secret's name, and the domains that they stand for. */
const ISSUERS: Readonly<Record<string, string>> = {
  'gh github': 'github githubusercontent ghcr',
  gitlab: 'gitlab',
  aws: 'amazonaws',
  'google gemini gcp firebase youtube': 'google googleapis firebaseio',
  'anthropic claude': 'anthropic claude',
  openai: 'openai azure',
  'hf huggingface': 'huggingface hf',
  npm: 'npmjs',
  stripe: 'stripe',
  slack: 'slack',
};
const GENERIC = new Set(
  words('api key token secret password pass access auth from env the for value local app client'),
);
/** Made for catching or publishing whatever is sent. */
const COLLECTORS =
  /(^|\.)(webhook\.site|requestbin\.\w+|pipedream\.net|requestcatcher\.com|beeceptor\.com|httpbin\.org|postman-echo\.com|pastebin\.com|paste\.\w+|dpaste\.\w+|hastebin\.com|termbin\.com|transfer\.sh|0x0\.st|file\.io|oast\.\w+|interact\.sh|burpcollaborator\.net)$/;

export const collectsRequests = (host: string): boolean => COLLECTORS.test(host);

const nameWords = (name: string): string[] => [...wordsOf(name), ...wordsOf(name.toLowerCase())];

function domainsOf(name: string): string[] {
  const said = nameWords(name);
  return Object.entries(ISSUERS).flatMap(([names, domains]) =>
    words(names).some((word) => said.includes(word)) ? words(domains) : [],
  );
}

/** Whether the name says that it belongs to a service whose hosts are known. */
export const hasKnownIssuer = (name: string): boolean => domainsOf(name).length > 0;

/** By the secret's name, or because the project's secret files name the host too. */
export function isOwnService(name: string, host: string, cwd: string, facts: Facts): boolean {
  // `github.evil.example` is not GitHub's.
  const domain =
    host
      .replace(/\.(co|com|org)(?=\.\w\w$)/, '')
      .split('.')
      .at(-2) ?? host;
  const isNamed = (word: string): boolean => word.length > 2 && !GENERIC.has(word) && domain.includes(word);
  if (domainsOf(name).includes(domain) || nameWords(name.replace(/ from .*/, '')).some(isNamed)) return true;
  const files = new Set(secretsNear(cwd, facts).flatMap(({ path }) => path ?? []));
  return [...files].some((path) => facts.files.text(path, MAX_SETTINGS_BYTES)?.includes(`//${host}`));
}
