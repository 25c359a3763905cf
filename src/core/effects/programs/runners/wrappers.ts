// Programs whose job is to run the command that follows them.
import { hole, holesIn, isFromSecretFile, shown, withoutHoles } from '../../../shell/holes.js';
import { settingsOfShell } from '../../../shell/options.js';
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
  const isSecrets = (word: string): boolean => withoutHoles(word) === '' && holesIn(word).some(isFromSecretFile);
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

const inUserShell = (call: Invocation, code: string): void =>
  call.shell(code, { settings: settingsOfShell(call.env('SHELL') ?? '') });

/** Runs its `-c` text in a shell, or else its operands after `skip` of its own. */
const commandOption =
  (spec: string, skip: number): Program =>
  (call) => {
    const command = call.args.findIndex((arg) => /^(-[a-z]*c|--command|--run)$/.test(arg));
    const own = parseOptions(call.args, spec, { stopAtOperand: true }).operands;
    if (command >= 0 && command <= call.args.length - own.length + skip)
      inUserShell(call, call.args[command + 1] ?? '');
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
  else if (/^(new|split|respawn|run)/.test(subcommand)) inUserShell(call, operands.join(' '));
  else if (/^send(-keys)?$/.test(subcommand)) {
    // Keys often go to a program other than a shell, so only a line that ends in Enter is read as a command.
    const typed = operands.map((key) => (/^(Enter|C-m)$/.test(key) ? '\n' : key)).join('');
    if (typed.endsWith('\n') && withoutHoles(typed).trim() !== '')
      inUserShell(
        call,
        typed
          .split('\n')
          .map((line) => line.replace(/^\/\w[\w-]* .*/, ''))
          .join('\n'),
      );
  }
}

const WORD_OPTIONS = { stopAtOperand: true, singleDash: true, exact: true };

/** From inside WSL, it starts a command in a distribution that is usually this one. */
function wsl(options: Options, call: Invocation): void {
  const gone = options.value('unregister');
  if (gone) call.emit({ kind: 'destroy', category: 'storage', what: `deletes the WSL distribution ${shown(gone)}` });
  if (options.has('shutdown', 'terminate', 't')) call.run(['shutdown']);
  if (options.value('user') === 'root') call.emit({ kind: 'escalate', what: 'runs as root through wsl' });
  if (options.has('exec')) call.run(options.operands, { cwd: options.value('cd') });
  else call.shell(options.operands.join(' '), { cwd: options.value('cd') });
}

export const wrappers: ProgramTable = {
  'nohup setsid busybox toybox builtin chronic unbuffer catchsegv shx rtk': wrapper(),
  'timeout gtimeout': wrapper('s|signal= k|kill-after=', 1),
  'nice gnice': wrapper('n|adjustment='),
  ionice: wrapper('c|class= n|classdata= p|pid= P|pgid= u|uid='),
  taskset: wrapper('', 1),
  chrt: wrapper('T|sched-runtime= P|sched-period= D|sched-deadline=', 1),
  chroot: wrapper('u|userspec= g= G|groups=', 1),
  faketime: wrapper('p= date-prog=', 1),
  // The architecture comes before the options, and may be left out.
  setarch: (call) => wrapper()(call.with(call.args[0]?.startsWith('-') ? call.args : call.args.slice(1))),
  'stdbuf gstdbuf': wrapper('i|input= o|output= e|error='),
  'time gtime': wrapper('o|output= f|format='),
  strace: wrapper('o|output= e= p|attach= s|string-limit= u|user= P|trace-path= E|env= a= b= I= O= S= U= X= trace='),
  ltrace: wrapper('o|output= e= p= s= u= a= A= D= F= l|library= n|indent= w= x='),
  'valgrind firejail linux32 linux64 eatmydata': wrapper(),
  fakeroot: wrapper('l|lib= faked= i= s= b='),
  'proxychains proxychains4': wrapper('f='),
  torsocks: wrapper('u|user= p|pass= a|address= P|port='),
  unshare: wrapper(
    `w|wd|chdir= R|root= S|setuid= G|setgid= map-user= map-group= map-users= map-groups= propagation= setgroups= monotonic=
    boottime= mount=? user=?`,
  ),
  nsenter: wrapper('t|target= S|setuid= G|setgid= W|wdns= w|wd|chdir=? r|root=?'),
  setpriv: wrapper(
    `ambient-caps= inh-caps= bounding-set= ruid= euid= rgid= egid= reuid= regid= groups= securebits= pdeathsig=
    selinux-label= apparmor-profile=`,
  ),
  prlimit: wrapper('p|pid= o|output='),
  'systemd-run': wrapper(
    `u|unit= p|property= E|setenv= H|host= M|machine= working-directory|chdir= description= slice= service-type= uid= gid=
    nice= on-active= on-boot= on-startup= on-calendar= timer-property=`,
  ),
  'xvfb-run': wrapper('s|server-args= n|server-num= e|error-file= f|auth-file= p|xauth-protocol= w|wait='),
  caffeinate: wrapper('t= w='),
  'sandbox-exec': wrapper('f= n= p= D='),
  taskpolicy: wrapper('d= g= c= t= l= p= S= m= j='),
  lockf: wrapper('t=', 1),
  arch: withOptions('arch= d= e=', ({ operands }, call) => call.run(operands), WORD_OPTIONS),
  xcrun: withOptions(
    'sdk= toolchain= f|find',
    ({ operands, has }, call) => call.run(has('find') ? [] : operands),
    WORD_OPTIONS,
  ),
  wsl: withOptions('d|distribution= u|user= cd= shell-type= e|exec unregister=', wsl, { stopAtOperand: true }),
  'zmv zcp zln zargs': (call) => {
    const what = `runs zsh's ${call.name}, whose patterns Curfew does not follow`;
    if (call.name === 'zargs' || !/^-\w*n/.test(call.args[0] ?? ''))
      call.emit({ kind: 'unknown', what, mayDestroy: true });
  },
  'dotenv dotenv-cli dotenvx env-cmd godotenv': dotenv,
  'cross-env': (call) => void runWithAssignments(call, call.args),
  'env genv': withOptions('u|unset= C|chdir= S|split-string= i|ignore-environment P= a|argv0=', env, {
    stopAtOperand: true,
  }),
  'sudo doas pkexec run0 gosu sudoedit': withOptions(
    'u|user= g|group= D|chdir= p|prompt= C|close-from= h|host= R|chroot= T|command-timeout= U|other-user= r|role= t|type= i|login|s|shell e|edit l|list v|validate k|K|reset-timestamp preserve-env=?',
    asAnotherUser,
    { stopAtOperand: true },
  ),
  'su runuser': withOptions(
    'c|session-command|command= s|shell= g|group= G|supp-group= w|whitelist-environment= u|user=',
    (options, call) => {
      call.emit({ kind: 'escalate', what: `switches user through ${call.name}` });
      if (options.has('user')) call.run(options.operands);
      else call.shell(options.value('command') ?? call.stdin ?? '');
    },
  ),
  flock: commandOption('w|wait|timeout= E|conflict-exit-code=', 1),
  script: commandOption('I|log-in= O|log-out= B|log-io= T|log-timing= m|logging-format= E|echo= o|output-limit= t=', 1),
  sg: commandOption('', 1),
  'nix-shell': withOptions('run|command=', (options, call) => call.shell(options.value('command') ?? '')),
  watch: withOptions(
    'n|interval= q|equexit= x|exec d|differences=?',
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
  screen: wrapper('S= c= t= T= X= e= h= p= s='),
};
