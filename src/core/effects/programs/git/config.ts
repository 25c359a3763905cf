// Settings that make git launch a program, whether for one run or from now on.
import { hole, shown } from '../../../shell/holes.js';
import { type SubcommandTable, subcommand } from './git.js';

const COMMAND_KEYS = new RegExp(
  `^(${[
    'core\\.(pager|editor|sshcommand|fsmonitor|askpass|gitproxy|alternaterefscommand)',
    'sequence\\.editor|pager\\..+|interactive\\.difffilter|uploadpack\\.packobjectshook|gpg\\.(.+\\.)?program',
    'diff\\.external|diff\\..+\\.(command|textconv)|merge\\..+\\.driver|(diff|merge)tool\\..+\\.(cmd|path)',
    'filter\\..+\\.(clean|smudge|process)|remote\\..+\\.(uploadpack|receivepack)|hook\\..+\\.command',
  ].join('|')})$`,
);
/** These run their value only if it starts with `!`, or for a helper with `/`. */
const ESCAPE_KEYS = /^(alias\..+|credential\.(.+\.)?helper|submodule\..+\.update)$/;
/** These point at other files, which may hold hooks or more settings. */
const REDIRECT_KEYS = /^(core\.hookspath|init\.templatedir|include\.path|includeif\..+\.path)$/;
const EVERYDAY_VALUE = /^(|true|false|cat|less|more|delta|vim?|nvim|nano|emacs|code|gpg2?)( +--?[\w-]+)*$/;

export const COMMAND_VARIABLES = [
  ...['GIT_SSH_COMMAND', 'GIT_SSH', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR', 'GIT_PAGER'],
  ...['GIT_EXTERNAL_DIFF', 'GIT_ASKPASS', 'GIT_PROXY_COMMAND'],
];

/** The shell code that a setting has git run. `key` is in lower case. */
export function commandIn(key: string, value: string): string | undefined {
  if (ESCAPE_KEYS.test(key)) return /^[!/]/.test(value) ? value.replace(/^!/, '') : undefined;
  return COMMAND_KEYS.test(key) && !EVERYDAY_VALUE.test(value) ? value : undefined;
}

const config = subcommand(
  'f|file= blob= t|type= default= comment= value= get get-all get-regexp get-urlmatch l|list unset unset-all',
  (options, git) => {
    const [name, value] = options.operands.slice(options.operands[0] === 'set' ? 1 : 0);
    const file = options.value('file');
    const reads = options.has('get', 'get-all', 'get-regexp', 'get-urlmatch', 'list') || !name?.includes('.');
    if (reads || name === undefined || value === undefined || options.has('unset', 'unset-all')) {
      if (file) git.call.print(git.call.read(git.path(file)));
      return;
    }
    const key = name.toLowerCase();
    if (file && !file.endsWith('.git/config')) git.call.write(git.path(file), undefined, { how: 'edit' });
    if (REDIRECT_KEYS.test(key) || commandIn(key, value) !== undefined) {
      git.call.emit({ kind: 'persist', what: `sets git's ${shown(name)} to ${shown(value)}, which runs code later` });
    }
  },
);

export const configSubcommands: SubcommandTable = {
  config,
  'credential credential-store credential-cache credential-osxkeychain': ({ args, call }) => {
    if (args.includes('fill') || args.includes('get')) call.print(hole("git's stored password", 'secret'));
  },
};
