// Trapped calls that start programs and processes.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { shellQuoted } from '../../../base/text.js';
import type { Finding } from '../../../core/model/decision.js';
import { recordedFinding } from '../../../state/log/write/describe.js';
import { pidsIn } from '../../limits/procfs.js';
import type { Answer, TrappedCall } from '../kernel/seccomp.js';
import { errno } from '../kernel/syscall.js';
import { explain, type Observation, objected } from '../observation.js';
import { tellProcess } from '../tell-process.js';
import { GRANTS } from '../view/grants.js';
import { howToGrant } from '../view/objections.js';
import { AT_FDCWD, type Caller } from './caller.js';
import { commandJudge, startsThroughEnv } from './commands.js';
import type { Handlers, Supervision } from './handlers.js';

const SHELL = /\/(ba|da|z)?sh$/;
const SHELL_OPTIONS = /^((--norc|--noprofile|--login|-l) )*-l?c$/;

export function processHandlers({ assignment, facts, rules, reporter, procfs }: Supervision): Handlers {
  const { policy, layout, hooks } = assignment;
  const judge = commandJudge(policy, facts, rules);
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
    if (objection) return refuse(objected({ ...attempt(), target: file }, objection, reporter.policy), caller);
    if (startsHook(file, argv)) return 'continue';
    const environment = () => environmentFrom(caller.strings(call.pointer(index + 2)));
    const findings = judge({ argv, file, cwd: caller.cwd, isFirst, environment }).map(namingGrant).map(recordedFinding);
    if (findings.length > 0) return refuse({ ...attempt(), refused: reporter.enforced, findings }, caller);

    isFirst &&= startsThroughEnv(file);
    reporter.observeOnceAnswered(() => ({ ...attempt(), refused: false }));
    if (reporter.enforced) mentionGrants(argv, caller);
    return 'continue';
  }

  /** A system shell with exactly the registered command. Gemini CLI runs the tool call if this is refused. */
  function startsHook(file: string, [, ...args]: readonly string[]): boolean {
    const isRegistered = hooks?.commandLines.includes(args.at(-1) ?? '') ?? false;
    const options = args.slice(0, -1).join(' ');
    return isRegistered && SHELL.test(file) && SHELL_OPTIONS.test(options) && rules.toWrite(file) !== undefined;
  }

  function namingGrant(finding: Finding): Finding {
    const target = finding.effect?.kind === 'read' ? finding.effect.target : undefined;
    return { ...finding, instead: (target?.resolved && rules.toRead(target.path)?.instead) || finding.instead };
  }

  function refuse(observation: Observation, caller: Caller): Answer {
    reporter.observe(observation);
    if (!observation.refused) return 'continue';
    // The same program is often found twice on PATH.
    if (reporter.isNews(`told ${caller.pid} ${observation.findings?.[0]?.rule}`))
      tellProcess(caller.pid, explain(observation));
    return errno.EACCES;
  }

  /** Reads are not usually trapped, so the program would fail with no word of why. */
  function mentionGrants([program = '', ...args]: readonly string[], caller: Caller): void {
    const line = [basename(program), ...args.slice(0, 2)].join(' ');
    const isNeeded = (grant: keyof typeof GRANTS) => GRANTS[grant]?.neededBy?.test(line);
    const grant = policy.run.credentials.some(isNeeded) ? undefined : layout.withheld.find(isNeeded);
    if (!grant) return;
    const reason = `${basename(program)} runs without the ${grant} credential. ${howToGrant(grant)}`;
    tellProcess(caller.pid, reason);
    if (reporter.isNews(reason)) reporter.send({ kind: 'hint', text: reason });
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
