// Puts a program that is about to be executed before the same `judge` as every tool call.

import { basename } from 'node:path';
import type { Environment } from '../../../base/environment.js';
import type { Finding } from '../../../core/model/decision.js';
import type { Facts } from '../../../core/model/facts.js';
import type { FileFacts } from '../../../core/model/files.js';
import { defaultPolicy, type Policy } from '../../../core/model/policy.js';
import { judge } from '../../../guard/judge/index.js';
import { diskFiles } from '../../../state/facts/files.js';
import { InstalledPrograms, shebangOf } from './executables.js';
import type { PathRules } from './path-rules.js';

const LOADER = /^ld(-linux[\w-]*|-musl[\w-]*|-[\d.]+)?\.so/;
/** What these run is executed in turn, or is read from the script by `decide`. */
const TRANSPARENT = /\/(env|sh|bash|dash|zsh)$/;

export interface Execution {
  /** The first is the program's path as the caller gave it, not the name that it claims. */
  readonly argv: readonly string[];
  /** That path with symlinks followed. */
  readonly file: string;
  readonly cwd: string;
  /** The user typed it, so no allow list needs to name it. */
  readonly isFirst: boolean;
  environment(): Environment;
}

/** `facts` are the machine as the latest command that was judged sees it. */
export function commandJudge(
  policy: Policy,
  start: Facts,
  rules: PathRules,
): { readonly refusalsOf: (execution: Execution) => Finding[]; readonly facts: Facts } {
  // Files and hosts are the kernel's to refuse, on what is really opened.
  const { filesystem, hosts, ports } = defaultPolicy;
  const forCommand: Policy = { ...policy, filesystem, hosts, ports, rules: [], plugins: [] };
  const forAlias: Policy = { ...forCommand, commands: { deny: policy.commands.deny, narrow: [] } };

  // One object for the whole run, so that what is worked out from it about the machine is kept.
  let environment = (): Environment => start.env;
  let files = start.files;
  const facts: Facts = Object.create(start, { env: { get: () => environment() }, files: { get: () => files } });

  const installed = new InstalledPrograms(rules);

  const refusalsOf = ({ argv, file, cwd, isFirst, ...execution }: Execution): Finding[] => {
    let env: Environment | undefined;
    environment = () => (env ??= execution.environment());
    files = visibleFiles(rules, installed);
    const refusals = (words: readonly string[], applied: Policy): Finding[] =>
      judge(
        { tool: 'exec', input: {}, cwd, actions: [{ kind: 'exec', argv: words }] },
        { facts, policy: applied },
        {
          denyOnly: true,
        },
      ).findings.filter((finding) => finding.verdict === 'deny' && !isJudgedLater(finding));
    const direct = refusals(argv, isFirst ? forAlias : forCommand);
    return direct.length > 0 ? direct : aliasesOf(argv, file, installed).flatMap((alias) => refusals(alias, forAlias));
  };
  return { refusalsOf, facts };
}

/**
 * The commands in a script are judged if and when they are executed, and its files when they are opened. Refusing the
 * script for them would stop it for a branch that it never takes.
 */
function isJudgedLater({ effect }: Finding): boolean {
  if (!effect || effect.remote) return false;
  return (
    effect.kind === 'overflow' || (effect.via.length > 1 && ['run', 'read', 'write', 'tamper'].includes(effect.kind))
  );
}

/** A refusal quotes the script that it is about, so nothing hidden may be taken for one. */
function visibleFiles(rules: PathRules, installed: InstalledPrograms): FileFacts {
  const disk = diskFiles();
  const isVisible = (path: string): boolean => !path.startsWith('/proc/') && !rules.toRead(path);
  return {
    ...disk,
    realPath: (path) => installed.at(path)?.realPath ?? disk.realPath(path),
    text: (path, maxBytes) => (isVisible(disk.realPath(path)) ? disk.text(path, maxBytes) : undefined),
  };
}

/** What else the command amounts to: the program behind a symlink, the loader's argument, or a `#!` line. */
function aliasesOf([program = '', ...args]: readonly string[], file: string, installed: InstalledPrograms): string[][] {
  if (LOADER.test(basename(file))) {
    const loaded = args.findIndex((arg) => !arg.startsWith('-'));
    return loaded < 0 ? [] : [args.slice(loaded)];
  }
  const [interpreter, option] = installed.at(file)?.shebang ?? shebangOf(file);
  return [
    ...(basename(file) === basename(program) ? [] : [[file, ...args]]),
    ...(interpreter && !TRANSPARENT.test(interpreter)
      ? [[interpreter, ...(option ? [option] : []), program, ...args]]
      : []),
  ];
}
