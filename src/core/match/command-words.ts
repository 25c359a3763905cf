// Splits a command line into flags and operands, so that `-rf`, `-f -R` and `--recursive --force` are the same.

export interface Argument {
  readonly flag: boolean;
  readonly text: string;
}

const RECURSIVE = { '-r': '--recursive', '-R': '--recursive' };
const FORCE = { '-f': '--force' };

/** Short flags and their long names, for the programs that patterns are most often written for. */
const LONG_NAMES = new Map<string, Readonly<Record<string, string>>>([
  ['rm', { ...RECURSIVE, ...FORCE }],
  ['cp', { ...RECURSIVE, ...FORCE }],
  ['mv', FORCE],
  ['chmod', { '-R': '--recursive' }],
  ['chown', { '-R': '--recursive' }],
  ['chgrp', { '-R': '--recursive' }],
  ['git', { ...FORCE, '-d': '--delete' }],
  ['docker', { '-v': '--volume', '--volumes': '--volume' }],
  ['npm', { ...FORCE, '-g': '--global' }],
  ['kubectl', { '-n': '--namespace', '-A': '--all-namespaces' }],
  ['curl', { '-X': '--request', '-k': '--insecure', '-d': '--data', '-T': '--upload-file' }],
]);

/** What a short flag means to git depends on the subcommand: `-n` skips a commit's hooks, and makes a push a dry run. */
const GIT_LONG_NAMES = new Map<string, Readonly<Record<string, string>>>([
  ['commit', { '-n': '--no-verify', '-a': '--all', '-m': '--message', '-s': '--signoff', '-F': '--file' }],
  ['push', { '-n': '--dry-run', '-u': '--set-upstream' }],
  ['add', { '-n': '--dry-run', '-A': '--all', '-u': '--update' }],
  ['clean', { '-n': '--dry-run' }],
  ['rebase', { '-i': '--interactive', '-x': '--exec' }],
  ['pull', { '-r': '--rebase' }],
  ['stash', { '-u': '--include-untracked', '-a': '--all' }],
  ['branch', { '-m': '--move', '-a': '--all' }],
  ['tag', { '-a': '--annotate', '-m': '--message' }],
  ['restore', { '-S': '--staged', '-W': '--worktree' }],
  ['am', { '-n': '--no-verify' }],
]);

const gitSubcommand = (args: readonly string[]): string =>
  args.find((arg, at) => !arg.startsWith('-') && !/^(-[Cc]|--git-dir|--work-tree)$/.test(args[at - 1] ?? '')) ?? '';

/** A bundle ends at a flag that is known to take a value, or where the letters end. */
const BUNDLES = new Map([
  ['curl', /^-([a-zA-Z]*?[XdT]|[a-zA-Z]+|\d+)=?(.*)$/s],
  ['git commit', /^-([a-zA-Z]*?[mFCcu]|[a-zA-Z]+|\d+)=?(.*)$/s],
]);

const FILE_TOOLS = new Set('rm rmdir cp mv ln chmod chown chgrp shred truncate touch mkdir cat tee dd'.split(' '));

const WITH_SUBCOMMANDS = new Set(
  'git gh npm pnpm yarn bun pip uv cargo go docker podman kubectl helm terraform aws az systemctl brew apt'.split(' '),
);

/** Their long flags have one dash, so `-delete` is not a bundle. */
const SINGLE_DASH = new Set('find go java terraform tofu openssl ffmpeg gcc clang xcodebuild'.split(' '));

export const isFileTool = (program: string): boolean => FILE_TOOLS.has(program);
export const hasSubcommands = (program: string): boolean => WITH_SUBCOMMANDS.has(program);

export function argumentsOf(program: string, args: readonly string[]): Argument[] {
  const subcommand = program === 'git' ? gitSubcommand(args) : '';
  const names = { ...LONG_NAMES.get(program), ...GIT_LONG_NAMES.get(subcommand) };
  const bundle = BUNDLES.get(`${program} ${subcommand}`.trim()) ?? /^-([a-zA-Z]+|\d+)=?(.*)$/s;
  const flag = (text: string): Argument => {
    // GNU programs and git take any unambiguous start of a long flag.
    const isAbbreviable = text.length > 2 && (isFileTool(program) || program === 'git');
    const full = isAbbreviable && Object.values(names).find((long) => long.startsWith(text));
    return { flag: true, text: names[text] ?? (full || text) };
  };
  const operand = (text: string): Argument => ({
    flag: false,
    text: program === 'chmod' ? text.replace(/^0+(?=[0-7]{3}$)/, '') : text,
  });
  const dashes = args.indexOf('--');
  return args.flatMap((arg, index) => {
    if (index === dashes) return [];
    if (!/^-./.test(arg) || (dashes >= 0 && index > dashes)) return [operand(arg)];
    if (arg.startsWith('--') || SINGLE_DASH.has(program)) {
      const [, name = arg, value] = /^([^=]+)=(.*)$/s.exec(arg) ?? [];
      const long = flag(SINGLE_DASH.has(program) ? name.replace(/^--/, '-') : name);
      return value === undefined ? [long] : [long, operand(value)];
    }
    const [, letters, value] = bundle.exec(arg) ?? [];
    if (!letters) return [flag(arg)];
    return [...[...letters].map((letter) => flag(`-${letter}`)), ...(value ? [operand(value)] : [])];
  });
}
