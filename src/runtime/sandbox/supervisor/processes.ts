// Trapped calls that start programs and processes.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { shellQuoted } from '../../../base/text.js';
import type { Finding } from '../../../core/model/decision.js';
import { diskFiles } from '../../../state/facts/files.js';
import { recordedFinding } from '../../../state/log/write/describe.js';
import { pidsIn } from '../../limits/procfs.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import { type Attempt, type Observation, objected } from '../observation.js';
import { AT_FDCWD, type Caller } from './caller.js';
import { commandJudge } from './commands.js';
import { startsThroughEnv } from './executables.js';
import type { Handlers, Supervision } from './handlers.js';
import { giveHints } from './hints.js';
import { newWorktreeIn } from './programs.js';

const SHELL = /\/(ba|da|z)?sh$/;
const SHELL_OPTIONS = /^((--norc|--noprofile|--login|-l) )*-l?c$|^-p$/;

export function processHandlers(supervision: Supervision): Handlers {
  const { assignment, facts, rules, reporter, procfs, plugins } = supervision;
  const { policy, hooks } = assignment;
  const commands = commandJudge(policy, facts, rules);
  let isFirst = true;

  function execute(call: TrappedCall, caller: Caller, folder: number, index: number): Answer {
    const name = caller.string(call.pointer(index));
    const { path: file, exists } = caller.resolve(folder, name, true);
    if (file === hooks?.shim) {
      reporter.send({ kind: 'hook' });
      return 'continue';
    }
    // A search of PATH tries many names that are not there.
    if (!exists && !existsSync(file)) return 'continue';
    const argv = [name.toString() || file, ...caller.strings(call.pointer(index + 1)).slice(1)];
    const attempt = () => ({ act: 'exec', target: argv.map(shellQuoted).join(' '), pid: caller.pid }) as const;

    const objection = rules.toExecute(file);
    if (objection) return reporter.refuse({ ...attempt(), target: file }, objection);
    if (startsHook(file, argv)) return 'continue';
    const environment = () => environmentFrom(caller.strings(call.pointer(index + 2)));
    const { cwd } = caller;
    const found = commands.refusalsOf({ argv, file, cwd, isFirst, environment });
    if (found.length > 0) return reporter.refuseFor(refusalFor(attempt(), found));
    const refusal = plugins.judgeExec(argv, caller, commands.facts) ?? worktreeRefusal(argv, caller);
    if (refusal) return reporter.refuseFor(refusal);

    isFirst &&= startsThroughEnv(file);
    reporter.observeOnceAnswered(() => ({ ...attempt(), refused: false }));
    if (reporter.enforced) giveHints(argv, caller, supervision);
    return 'continue';
  }

  /** A system shell with exactly the registered command or script. Gemini CLI runs the tool call if this is refused. */
  function startsHook(file: string, [, ...args]: readonly string[]): boolean {
    const isRegistered = hooks?.commandLines.includes(args.at(-1) ?? '') ?? false;
    const options = args.slice(0, -1).join(' ');
    return isRegistered && SHELL.test(file) && SHELL_OPTIONS.test(options) && rules.toWrite(file) !== undefined;
  }

  /** A rule that stops the reading of a hidden file gives the advice that the file itself would. */
  function refusalFor(attempt: Attempt, found: readonly Finding[]): Observation {
    let grant: Observation['grant'];
    const findings = found.map((finding) => {
      const target = finding.effect?.kind === 'read' ? finding.effect.target : undefined;
      const objection = target?.resolved ? rules.toRead(target.path) : undefined;
      if (objection?.grant?.entry) grant ??= { list: objection.grant.list, entry: objection.grant.entry };
      return recordedFinding({ ...finding, instead: objection?.instead ?? finding.instead });
    });
    return { ...attempt, refused: reporter.enforced, findings, grant };
  }

  /** Git makes the branch first, and would leave it behind. */
  function worktreeRefusal(argv: readonly string[], caller: Caller): Observation | undefined {
    const steps = reporter.enforced ? newWorktreeIn(argv) : undefined;
    const target = steps && diskFiles().realPath(resolve(caller.cwd, ...steps));
    const objection = target && rules.toMakeFolder(target);
    return objection
      ? objected({ act: 'write', target, pid: caller.pid, isFolder: true }, objection, policy)
      : undefined;
  }

  function fork({ id }: TrappedCall, caller: Caller): Answer | undefined {
    const withoutInit = pidsIn(procfs).length - 1;
    if (withoutInit < (policy.resources.maxProcesses ?? Number.POSITIVE_INFINITY)) return 'continue';
    reporter.send({ kind: 'crowded', id, pid: caller.pid });
  }

  return {
    execve: (call, caller) => execute(call, caller, AT_FDCWD, 0),
    execveat: (call, caller) => execute(call, caller, call.integer(0), 1),
    fork,
    vfork: fork,
    clone: fork,
  };
}

const environmentFrom = (entries: readonly string[]): Record<string, string> =>
  Object.fromEntries(entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]));
