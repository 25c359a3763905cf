// Programs whose job is to run the command that follows them.
import { hole, holesIn, shown, withoutHoles } from '../../../shell/holes.js';
import { type Options, parseOptions } from '../../options.js';
import { type Invocation, type Launch, type Program, type ProgramTable, withOptions } from '../../program.js';
import { loadEnvFiles, printEnvironment } from '../system/environment.js';

/** Runs the operands, after `skip` of its own. */
const wrapper = (spec = '', skip = 0): Program =>
  withOptions(spec, (options, call) => call.run(options.operands.slice(skip), { cwd: options.value('chdir') }), {
    stopAtOperand: true,
  });

/** Runs what follows `--`, or else what follows one of its subcommands and `skip` more operands. */
const runsAfter =
  (subcommands: RegExp, spec = '', skip = 0): Program =>
  (call) => {
    const at = call.args.findIndex((arg) => subcommands.test(arg));
    const dashes = call.args.indexOf('--');
    if (at < 0) call.print(hole(`$(${call.name} ${call.args[0] ?? ''})`, 'setup'));
    else if (dashes > at) call.run(call.args.slice(dashes + 1));
    else call.run(parseOptions(call.args.slice(at + 1), spec, { stopAtOperand: true }).operands.slice(skip));
  };

/** Takes leading `NAME=value` words as the command's environment. A dotenv file's content counts as such words. */
function runWithAssignments(call: Invocation, words: readonly string[], launch: Launch = {}): boolean {
  const isSecrets = (word: string): boolean =>
    withoutHoles(word) === '' && holesIn(word).some(({ kind }) => kind === 'secret-file');
  const start = words.findIndex((word) => !/^[^=/]+=/.test(word) && !isSecrets(word));
  call.loadVariables(
    words
      .slice(0, start < 0 ? undefined : start)
      .filter(isSecrets)
      .join(''),
  );
  if (start < 0) return false;
  const assigned = words
    .slice(0, start)
    .filter((word) => !isSecrets(word))
    .map((word) => [word.split('=', 1)[0], word.slice(word.indexOf('=') + 1)]);
  call.run(words.slice(start), { ...launch, env: { ...launch.env, ...Object.fromEntries(assigned) } });
  return true;
}

function env(options: Options, call: Invocation): void {
  const words = options.operands[0] === '-' ? options.operands.slice(1) : options.operands;
  const launch = {
    cwd: options.value('chdir'),
    env: Object.fromEntries(options.values('unset').map((name) => [name, undefined])),
  };
  const split = options.value('split-string');
  if (split !== undefined) call.shell(`${split} "$@"`, { ...launch, args: ['env', ...words] });
  else if (!runWithAssignments(call, words, launch) && !options.has('ignore-environment')) printEnvironment(call, []);
}

function asAnotherUser(options: Options, call: Invocation): void {
  if (options.has('list', 'validate', 'reset-timestamp') && options.operands.length === 0) return;
  call.emit({ kind: 'escalate', what: `runs as ${shown(options.value('user') ?? 'root')} through ${call.name}` });
  if (options.has('edit')) for (const path of options.operands) call.write(path, undefined, { how: 'edit' });
  else if (options.has('shell')) call.shell(options.operands.join(' ') || (call.stdin ?? ''));
  else runWithAssignments(call, options.operands, { cwd: options.value('chdir') });
}

/** Runs its `-c` text in a shell, or else its operands after `skip` of its own. */
const commandOption =
  (spec: string, skip: number): Program =>
  (call) => {
    const command = call.args.findIndex((arg) => /^(-[a-z]*c|--command|--run)$/.test(arg));
    const own = parseOptions(call.args, spec, { stopAtOperand: true }).operands;
    if (command >= 0 && command <= call.args.length - own.length + skip) call.shell(call.args[command + 1] ?? '');
    else call.run(own.slice(skip));
  };

/** The tools of this name differ in whether `run` comes before the command, and on which side their options go. */
function dotenv(call: Invocation): void {
  const parse = (args: readonly string[]): Options =>
    parseOptions(args, 'e|f|env-file|file= v= c=? p|print= env=', { stopAtOperand: true });
  const before = parse(call.args);
  const [subcommand = '', ...rest] = before.operands;
  const after = parse(subcommand === 'run' ? rest : before.operands);
  const files = [...before.values('file'), ...after.values('file')];
  if (before.has('help', 'version')) return;
  loadEnvFiles(call, files.length > 0 ? files : ['.env']);
  if (/^(get|list)$/.test(subcommand))
    printEnvironment(
      call,
      rest.filter((name) => !name.startsWith('-')),
    );
  else if (before.has('print')) printEnvironment(call, before.values('print'));
  else call.run(after.operands);
}

function tmux(call: Invocation): void {
  const [subcommand = '', ...args] = parseOptions(call.args, 'L= S= f=', { stopAtOperand: true }).operands;
  const { operands } = parseOptions(args, 't= s= n= c= e= x= y= F= N=', { stopAtOperand: true });
  if (subcommand === 'kill-server')
    call.emit({ kind: 'signal', broad: !call.args.some((arg) => /^-[LS]/.test(arg)), what: 'every tmux session' });
  else if (/^(new|split|respawn|run)/.test(subcommand)) call.shell(operands.join(' '));
  else if (/^send(-keys)?$/.test(subcommand)) {
    // Keys often go to a program other than a shell, so only a line that ends in Enter is read as a command.
    const typed = operands.map((key) => (/^(Enter|C-m)$/.test(key) ? '\n' : key)).join('');
    if (typed.endsWith('\n') && withoutHoles(typed).trim() !== '')
      call.shell(
        typed
          .split('\n')
          .map((line) => line.replace(/^\/\w[\w-]* .*/, ''))
          .join('\n'),
      );
  }
}

export const wrappers: ProgramTable = {
  'nohup setsid busybox toybox builtin chronic unbuffer proxychains proxychains4 torsocks fakeroot catchsegv shx rtk':
    wrapper(),
  'timeout gtimeout': wrapper('s|signal= k|kill-after=', 1),
  'nice ionice': wrapper('n|adjustment= c|class='),
  'taskset chrt chroot faketime setarch': wrapper('userspec= groups=', 1),
  'stdbuf time gtime caffeinate': wrapper('i= o|output= e= f|format= t= w='),
  'strace ltrace valgrind': wrapper('o|output= e= p= s= u= P= E='),
  'unshare nsenter setpriv prlimit firejail systemd-run xvfb-run': wrapper(
    'w|wd|chdir= t|target= u|unit= property= S= G= R= s|server-args=',
  ),
  'dotenv dotenv-cli dotenvx env-cmd godotenv': dotenv,
  'cross-env': (call) => void runWithAssignments(call, call.args),
  'env genv': withOptions('u|unset= C|chdir= S|split-string= i|ignore-environment P=', env, { stopAtOperand: true }),
  'sudo doas pkexec run0 gosu sudoedit': withOptions(
    'u|user= g|group= D|chdir= p|prompt= C= h= R= T= U= i|login|s|shell e|edit l|list v|validate k|K|reset-timestamp preserve-env=?',
    asAnotherUser,
    { stopAtOperand: true },
  ),
  'su runuser': withOptions('c|session-command|command= s|shell= g= G= u|user=', (options, call) => {
    call.emit({ kind: 'escalate', what: `switches user through ${call.name}` });
    if (options.has('user')) call.run(options.operands);
    else call.shell(options.value('command') ?? call.stdin ?? '');
  }),
  flock: commandOption('w|timeout= E=', 1),
  'script sg': commandOption('', 1),
  'nix-shell': withOptions('run|command=', (options, call) => call.shell(options.value('command') ?? '')),
  watch: withOptions(
    'n|interval= x|exec d|differences=?',
    (options, call) => {
      if (options.has('exec')) call.run(options.operands);
      else call.shell(options.operands.join(' '));
    },
    { stopAtOperand: true },
  ),
  'concurrently hyperfine': withOptions(
    'n|names= c|prefix-colors= p|prepare= w|warmup= r|runs=',
    ({ operands }, call) => {
      for (const command of operands) call.shell(command.replace(/^(npm|pnpm|yarn|bun):/, '$1 run '));
    },
  ),
  direnv: runsAfter(/^exec$/, '', 1),
  'bundle asdf rbenv pyenv mise fnm nvm opam devbox': runsAfter(/^(exec|x)$/),
  'conda mamba micromamba pipenv pixi pipx': runsAfter(/^run$/, 'n|name= p|prefix= e|environment= spec='),
  tmux,
  screen: wrapper('S= c= t= T= X='),
};
