// What counts as a hook's environment. The daemon sees it from before the shim ran, and the hook's own process from after.
import type { Environment } from '../../base/environment.js';
import { words } from '../../core/model/tables.js';

/** Each makes Node load other code, print beside the reply or start slowly, and a project's settings can set any. */
export const UNSAFE_VARIABLES = words(`NODE_OPTIONS NODE_PATH NODE_V8_COVERAGE NODE_COMPILE_CACHE NODE_REDIRECT_WARNINGS
  NODE_DEBUG NODE_CHANNEL_FD NODE_ICU_DATA NODE_EXTRA_CA_CERTS OPENSSL_CONF GCONV_PATH TMOUT`);

/** Bash sets these for itself. */
const SHELLS_OWN = words(`PWD OLDPWD SHLVL IFS PS1 PS2 PS4 PPID OPTIND OPTERR RANDOM SECONDS LINENO BASH BASH_VERSION
  SHELLOPTS BASHOPTS`);

const DROPPED = new Set([...UNSAFE_VARIABLES, ...SHELLS_OWN]);

/** The loader's variables, and the shim's. */
const isDropped = (name: string): boolean => DROPPED.has(name) || /^(LD_|DYLD_|_[a-z]*$)/.test(name);

export const hookEnvironment = (variables: readonly (readonly [string, string | undefined])[]): Environment =>
  Object.fromEntries(variables.filter(([name]) => !isDropped(name)));
