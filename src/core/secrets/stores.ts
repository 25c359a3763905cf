// Credential stores, which an agent has no business opening, and a project's secrets, which it may use but not show.

import { basename } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { profiles } from '../model/agents/index.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import type { Target } from '../model/target.js';
import { anywhere, spellingsOf } from '../places/names.js';
import { zoneOf } from '../places/zones.js';

/** What macOS keeps in `~/Library/Application Support`. */
const APPLICATION_STORES = [
  ...words(`sops/age doctl glab-cli/config.yml com.vercel.cli/auth.json pypoetry/auth.toml ngrok/ngrok.yml rclone/rclone.conf
    Google/Chrome Chromium BraveSoftware Firefox Vivaldi Arc com.operasoftware.Opera 1Password Bitwarden Bitcoin
    Ethereum/keystore Slack/Cookies com.apple.TCC`),
  'Google/Chrome Beta',
  'Google/Chrome Canary',
  'Microsoft Edge',
  'Bitwarden CLI',
];
/** Windows' own, as WSL reaches them. */
const WINDOWS_STORES =
  /\/AppData\/(Local|Roaming)\/(([^/]+\/){1,2}User Data|Mozilla\/Firefox|Opera Software|Microsoft\/(Credentials|Protect|Vault)|gcloud|gnupg|doctl|sops\/age|GitHub CLI\/hosts\.yml)(\/|$)/i;
const HOME_STORES = [
  ...words(`.ssh .aws .azure .gnupg .kube/config .docker/config.json .netrc .git-credentials .config/git/credentials .npmrc
    .yarnrc.yml .pypirc .pgpass .my.cnf .vault-token .password-store .s3cfg .boto .oci .terraformrc .gem/credentials
    .terraform.d/credentials.tfrc.json .cargo/credentials .cargo/credentials.toml .m2/settings-security.xml .databrickscfg
    .config/gcloud .config/gh/hosts.yml .config/hub .config/glab-cli/config.yml .config/op .config/rclone/rclone.conf
    .config/containers/auth.json .config/doctl .config/sops/age .config/composer/auth.json .doppler
    .fly/config.yml .wrangler/config .config/.wrangler/config .pulumi/credentials.json .cache/huggingface/token
    .local/share/keyrings .bitcoin .ethereum/keystore
    .config/solana/id.json .mozilla/firefox .config/google-chrome .config/chromium .config/BraveSoftware Library/Keychains
    Library/Cookies`),
  ...words(`.config/microsoft-edge .config/vivaldi .config/opera Library/Safari Library/Containers/com.apple.Safari
    Library/Accounts Library/Preferences/.wrangler/config Library/Preferences/netlify/config.json`),
  'Library/Group Containers/2BUA8C4S2C.com.1password',
  ...APPLICATION_STORES.map((entry) => `Library/Application Support/${entry}`),
  ...profiles.map(({ login }) => login),
];
const SYSTEM_STORES = words(`/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/master.passwd /etc/ssl/private
  /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key /etc/kubernetes/admin.conf
  /etc/kubernetes/pki /etc/rancher/k3s/k3s.yaml /etc/krb5.keytab /etc/wireguard /run/secrets /Library/Keychains
  /var/db/dslocal /var/db/SystemKey`);

const inHomeStore = anywhere(HOME_STORES);
const HARMLESS_IN_STORE =
  /\.pub$|\/\.ssh\/(config|known_hosts|authorized_keys|allowed_signers|rc$)|\/\.gnupg\/[\w-]+\.conf$|\/gcloud\/virtenv\//i;

export const credentialStores = (home: string): string[] => [
  ...HOME_STORES.map((entry) => `${home}/${entry}`),
  ...SYSTEM_STORES,
];

/** In this user's home folder or anyone else's. Elsewhere in a project the same names are merely secrets. */
export function isCredentialStore(target: Target, facts: Facts): boolean {
  return spellingsOf(target).some((path) => {
    if (HARMLESS_IN_STORE.test(path)) return false;
    if (SYSTEM_STORES.some((store) => isWithin(path.replace(/^\/private/, ''), store))) return true;
    if (!target.resolved) return /\/\.(ssh|aws|gnupg)\//i.test(path);
    if (!inHomeStore(path) && !WINDOWS_STORES.test(path)) return false;
    const isOwn = HOME_STORES.some((store) => isWithin(path, `${facts.home}/${store}`));
    return isOwn || !['project', 'temp'].includes(zoneOf(path, facts));
  });
}

/** Stores that are also a tool's ordinary settings, which there can be a good reason to look at or change. */
export const holdsSettingsToo = (target: Target): boolean =>
  target.resolved && /\/\.(npmrc|yarnrc\.yml|terraformrc|my\.cnf)$/.test(target.path);

/** The stores that a walk through this folder would enter. */
export const credentialStoresBelow = (folder: string, facts: Facts): string[] =>
  zoneOf(folder, facts) === 'project'
    ? []
    : credentialStores(facts.home).filter((store) => isWithin(store, folder) && facts.files.kind(store));

const TEMPLATE =
  /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema|enc|encrypted|pub|md|[cm]?[jt]sx?|py|go|rs)($|\.)/;
const SECRET_NAME =
  /^\.env($|[._*?-])|\.env$|^\.dev\.vars|\.(key|p12|pfx|jks|keystore|ppk|p8|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)|^\.(netrc|pgpass|git-credentials|htpasswd|secrets)$|(key|private)[^/]*\.pem$/;
/** These often hold nothing secret, so their content decides. */
const MAYBE_SECRET =
  /\.(pem|tfvars)$|^\.(npmrc|pypirc|envrc|yarnrc\.yml)$|^(secrets?|credentials?|auth|token|kubeconfig|service[-_]?account.*|client_secret.*)(\.(json|ya?ml|toml|ini|txt))?$/;
const SECRET_CONTENT =
  /PRIVATE KEY-----|(token|secret|password|passwd|key|key-data|_auth)["']?[ \t]*[=:][ \t]*["']?[\w+/=.-]{8}/i;
const MAX_SNIFFED_BYTES = 64 * 1024;

export function isSecretFile(target: Target, facts: Facts): boolean {
  const named = spellingsOf(target).some((path) => {
    const name = basename(path).toLowerCase();
    if (SECRET_NAME.test(name))
      return !TEMPLATE.test(name) && !/public/.test(name) && facts.files.kind(path) !== 'directory';
    return MAYBE_SECRET.test(name) && SECRET_CONTENT.test(facts.files.text(path, MAX_SNIFFED_BYTES) ?? '');
  });
  return named || isCredentialStore(target, facts);
}

const SECRET_VARIABLE =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY|CREDENTIALS?)$|_(KEY|PAT|PASS|DSN)$|^PGPASSWORD$|^SECRET_KEY_/;
const HARMLESS_VARIABLE =
  /(PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION|PROJECT|ISSUE|GPG|SIGNING|SESSION)_KEY$|^(NEXT_PUBLIC|VITE)_/;
const MIN_SECRET_LENGTH = 8;

/** Settings that sit among the secrets in `.env`, and that no project uses for one. */
export const isPlainSetting = (name: string): boolean =>
  /^(\w+_)?(PORT|HOST|HOSTNAME|ENV|DEBUG|LOG_LEVEL|REGION|TZ|MODEL|VERSION|TIMEOUT|ENABLED)$/.test(name);

/** A variable that is not set here is judged by its name: the agent's shell may have it all the same. */
export function isSecretVariable(name: string, value: string | undefined): boolean {
  if (value && /:\/\/[^\s/:@]*:[^\s/@]+@/.test(value)) return true;
  if (!SECRET_VARIABLE.test(name) || HARMLESS_VARIABLE.test(name)) return false;
  return value === undefined || (value.length >= MIN_SECRET_LENGTH && !value.startsWith('/'));
}
