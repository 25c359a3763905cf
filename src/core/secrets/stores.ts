// Credential stores, which an agent has no business opening, and a project's secrets, which it may use but not show.

import { basename } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { profiles } from '../model/agents/index.js';
import type { Facts } from '../model/facts.js';
import { words } from '../model/tables.js';
import type { Target } from '../model/target.js';
import { anywhere, spellingsOf } from '../places/names.js';
import { zoneOf } from '../places/zones.js';
import { secretSettingsIn } from './settings.js';
import type { SecretSpan } from './span.js';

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
  ...words(`.local/share/uv/credentials .cache/huggingface/stored_tokens .huggingface/token .composer/auth.json .hex/hex.config
    .config/pypoetry/auth.toml .local/share/gem/credentials .config/dart/pub-credentials.json .ivy2/.credentials
    .sbt/.credentials .config/helm/registry/config.json .local/share/com.vercel.cli/auth.json .config/netlify/config.json
    .config/configstore/firebase-tools.json .railway/config.json .supabase/access-token .config/stripe/config.toml
    .config/hcloud/cli.toml .config/scw/config.yaml .config/linode-cli .aliyun/config.json .kaggle/kaggle.json .modal.toml
    .mylogin.cnf .config/github-copilot/apps.json .config/github-copilot/hosts.json .local/share/kwalletd
    .local/share/python_keyring .config/age .cloudflared/cert.pem .authinfo`),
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

const SETTINGS_IN_STORE =
  /\/(\.(npmrc|yarnrc\.yml|terraformrc|my\.cnf|pypirc|databrickscfg|boto)|\.(aws|azure|kube|oci)\/config|\.aws\/cli\/alias|\.docker\/config\.json|gh\/hosts\.yml|glab-cli\/config\.yml|gcloud\/(active_config|configurations\/[^/]+)|\.azure\/azureProfile\.json)$/;

/** Stores that are also a tool's ordinary settings, which there can be a good reason to look at or change. */
export const holdsSettingsToo = (target: Target): boolean => target.resolved && SETTINGS_IN_STORE.test(target.path);

/** The files in the home folder whose tokens are recognised elsewhere. */
export const TOKEN_FILES =
  words(`.aws/credentials .npmrc .pypirc .git-credentials .config/gh/hosts.yml .docker/config.json
  .cargo/credentials.toml .gem/credentials .netrc .vault-token .cache/huggingface/token`);

/** The stores that a walk through this folder would enter. */
export const credentialStoresBelow = (folder: string, facts: Facts): string[] =>
  zoneOf(folder, facts) === 'project'
    ? []
    : credentialStores(facts.home).filter((store) => isWithin(store, folder) && facts.files.kind(store));

const TEMPLATE =
  /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema|enc|encrypted|pub|md|[cm]?[jt]sx?|py|go|rs)($|\.)/;
/** These exist only to hold a secret, in a form that cannot be told from the rest. */
const KEY_NAME =
  /\.(key|p12|pfx|jks|keystore|ppk|p8|kdbx|tfstate(\.backup)?)$|^id_(rsa|dsa|ecdsa|ed25519)|^\.(netrc|pgpass|git-credentials|htpasswd|secrets)$|(key|private)[^/]*\.pem$/;
const ENV_NAME = /^\.env($|[._*?-])|\.env$|^\.dev\.vars/;
const SAYS_SECRET =
  /^\.envrc$|^(secrets?|credentials?|token|kubeconfig|service[-_]?account.*|client_secret.*|.*\.secrets?)(\.\w+)?\.(json|ya?ml|toml|ini|txt|properties)$|^(secrets?|credentials?|token|kubeconfig)$/;
/** Mostly settings, among which a random-looking value is likelier to be an id. */
const MAY_HOLD_SECRETS =
  /\.(pem|tfvars)$|^\.(npmrc|pypirc|yarnrc\.yml|sentryclirc|condarc|pg_service\.conf|bunfig\.toml)$|^(auth\.(json|toml)|local\.settings\.json|gradle\.properties|pip\.conf|nuget\.config)$/;
const SETTINGS_IN_HOME =
  /\/(\.m2\/settings\.xml|\.bundle\/config|\.dbt\/profiles\.yml|\.snowflake\/\w+\.toml|helm\/repositories\.yaml)$/;
const FIXTURE =
  /(^|\/)(tests?|specs?|e2e|__\w+__|fixtures?|test[-_]?(data|fixtures?|certs?)|mocks?|cassettes)\/|[._-](test|spec|fixture|mock)s?(\.\w+)?$|(^|\/)test_[^/]*$/i;
/** As Java, .NET and pytest name them. Letter case tells `CartTest.java` from `Contest.java`. */
const NAMED_AS_TEST = /[a-z\d]Tests?\.(java|kt|scala|groovy|cs|swift|php)$|\.\w*Tests\/|(^|\/)conftest\.py$/;

export const MAX_SETTINGS_BYTES = 256 * 1024;

/** `path` is relative to the project, which may itself lie in a folder called `tests`. */
export const isFixture = (path: string): boolean => FIXTURE.test(path) || NAMED_AS_TEST.test(path);

const isReal = (name: string): boolean => !TEMPLATE.test(name) && !name.includes('public');
const namesOf = (target: Target): string[] => spellingsOf(target).map((path) => basename(path).toLowerCase());

/** Whether a file of this name is worth reading for the secrets in it. */
export function isSettingsName(name: string): boolean {
  const lower = name.toLowerCase();
  return (ENV_NAME.test(lower) || SAYS_SECRET.test(lower) || MAY_HOLD_SECRETS.test(lower)) && isReal(lower);
}

/** Whatever it holds today, a file of this name is meant for secrets. */
export const isMeantForSecrets = (target: Target): boolean =>
  namesOf(target).some(
    (name) => (KEY_NAME.test(name) || ENV_NAME.test(name) || SAYS_SECRET.test(name)) && isReal(name),
  );

/** Both fields are absent for a file that is judged by its name: a key, a store, or one that cannot be read. */
export interface SecretFile {
  readonly text?: string;
  /** It may have none: `.env` can hold nothing but a port. */
  readonly secrets?: readonly SecretSpan[];
}

/** Undefined for an ordinary file. */
export function secretsOfFile(target: Target, facts: Facts, files = facts.files): SecretFile | undefined {
  const isNamed = (pattern: RegExp): boolean => namesOf(target).some((name) => pattern.test(name) && isReal(name));
  const isStore = isCredentialStore(target, facts);
  if (isStore && !holdsSettingsToo(target)) return {};
  const [isKey, isEnv, saysSecret] = [KEY_NAME, ENV_NAME, SAYS_SECRET].map(isNamed);
  const path = target.resolved ? target.path : undefined;
  if (!(isStore || isKey || isEnv || saysSecret || isNamed(MAY_HOLD_SECRETS) || SETTINGS_IN_HOME.test(path ?? '')))
    return undefined;
  if (!isStore && path && files.kind(path) === 'directory') return undefined;
  const text = path && !isKey ? files.text(path, MAX_SETTINGS_BYTES) : undefined;
  if (text === undefined || text.includes('\0')) return isStore || isKey || isEnv ? {} : undefined;
  const found = secretSettingsIn(text);
  if (found.some(({ kind, name }) => kind === 'key' && name === undefined)) return {};
  const isSure =
    isEnv || isStore || (saysSecret && !path?.endsWith('.envrc')) || found.some(({ kind }) => kind !== 'guess');
  if (!isSure || (found.length === 0 && !isEnv && !isStore)) return undefined;
  // What the agent itself made up is no secret from it.
  const secrets = found.filter(({ start, end }) => !facts.session?.secrets?.wasTyped(text.slice(start, end)));
  return { text, secrets };
}

/** A secret file, whether or not it holds a secret today. */
export const isSecretFile = (target: Target, facts: Facts): boolean => secretsOfFile(target, facts) !== undefined;

export const holdsSecrets = (file: SecretFile | undefined): boolean => file !== undefined && file.secrets?.length !== 0;
