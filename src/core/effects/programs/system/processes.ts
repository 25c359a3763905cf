// Ending processes. Naming one process or one project's is routine; a name that many share, or everything, is not.
import { words } from '../../../model/tables.js';
import { fill, hole, holesIn, shown } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

const SHARED_NAMES = new Set(
  words(`node nodejs bun deno npm python python2 python3 ruby java php perl dotnet go bash zsh sh fish ssh sshd tmux screen code
    cursor electron chrome chromium firefox safari claude codex gemini copilot opencode qwen cline docker dockerd containerd postgres mysqld mongod
    redis-server systemd init launchd xorg finder dock terminal iterm2 windowserver loginwindow`),
);
const EVERYONES = 'every process named ';

/** What a pattern would select, if that is broad. */
function breadthOf(options: Options): string | undefined {
  const [pattern] = options.operands.filter((operand) => !/^\d+$/.test(operand));
  if (options.has('parent', 'pidfile', 'newest', 'oldest', 'pgroup')) return undefined;
  if (pattern === undefined) return options.has('user') ? "all of a user's processes" : undefined;
  return breadthOfNames(options.operands);
}

function breadthOfNames(patterns: readonly string[]): string | undefined {
  const names = patterns.flatMap((pattern) => pattern.split('|'));
  const shared = names.find(
    (name) => SHARED_NAMES.has(name.toLowerCase().replace(/^\^|\$$/g, '')) || /^[.*^$]*$|^.$/.test(name),
  );
  return shared === undefined ? undefined : `${EVERYONES}${shared}`;
}

/** What is left of `ps`'s lines after a search. `[n]ode` is the usual way to leave out the search itself. */
export const matchingProcesses = (text: string, patterns: readonly string[]): string =>
  fill(text, ({ kind }) => {
    if (kind !== 'processes') return undefined;
    const broad = breadthOfNames(patterns.map((pattern) => pattern.replace(/\[(\w)\]/, '$1')));
    return broad ? hole(broad, 'processes') : hole('$(ps)');
  });

const SELECTORS = 'u|U|euid|uid|user= P|parent= F|pidfile= g|pgroup= s|signal= t= n|newest o|oldest l|list';
/** `-9` and `-KILL` would read as bundles of options. */
const withoutSignal = (call: Invocation): string[] => call.args.filter((arg) => !/^-(\d+|[A-Z]{3,}\d?)$/.test(arg));

function killByName(call: Invocation): void {
  const options = parseOptions(withoutSignal(call), SELECTORS);
  if (options.has('help', 'version', 'list', '0') || call.args.includes('-0')) return;
  const broad = breadthOf(options);
  call.emit({ kind: 'signal', broad: broad !== undefined, what: broad ?? shown(options.operands.join(' ')) });
}

function kill(call: Invocation): void {
  const [first = ''] = call.args;
  const ids = call.args.slice(/^-[sn]$/.test(first) ? 2 : first.startsWith('-') && call.args.length > 1 ? 1 : 0);
  if (first === '-0' || first === '-l') return;
  const selected = holesIn(ids.join('')).find(
    ({ label }) => label.startsWith(EVERYONES) || label.startsWith('all of'),
  )?.label;
  const broad = ids.includes('-1') ? 'every process' : ids.includes('1') ? 'the init process' : selected;
  call.emit({ kind: 'signal', broad: broad !== undefined, what: broad ?? shown(ids.join(' ')) });
}

const endsEverything = (call: Invocation): void =>
  call.emit({ kind: 'signal', broad: true, what: 'every process, by shutting down' });

export const processes: ProgramTable = {
  kill,
  lsof: (call) => {
    if (call.args.every((arg) => /^-[tinP]+$/.test(arg)))
      call.print(hole('all of the processes that lsof lists', 'processes'));
  },
  ps: (call) => call.print(hole('$(ps)', 'processes')),
  'pkill killall': killByName,
  'pgrep pidof': withOptions(SELECTORS, (options, call) => call.print(hole(breadthOf(options) ?? `$(${call.name})`))),
  'init telinit': (call) => {
    if (/^[016]$/.test(call.args[0] ?? '')) endsEverything(call);
  },
  'shutdown reboot halt poweroff killall5': withOptions('c', (options, call) => {
    if (!options.has('c')) endsEverything(call);
  }),
};
