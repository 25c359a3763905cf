// Reads of what is hidden. The mounts refuse them, often as "no such file"; this records them and says why.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../../base/paths.js';
import { argumentsOf } from '../../limits/procfs.js';
import type { Answer } from '../kernel/seccomp.js';
import { explain, objected } from '../observation.js';
import type { Caller, Resolved } from './caller.js';
import type { Supervision } from './handlers.js';

const SYSTEM_SETTINGS = /^\/(etc|sys|run|var|opt)\//;
/** An agent checks at each start whether the desktop knows its links. No grant is worth that. */
const URL_HANDLERS = /\/\.local\/share\/applications(\/|$)|\/[\w-]*mimeapps\.list$/;

/** Programs look for settings in these places on their own, and mostly do without. */
function isLookForSettings(path: string, { facts }: Supervision): boolean {
  if (facts.projectRoots.some((root) => isWithin(path, root))) return false;
  if (isWithin(path, facts.home) ? path.startsWith(`${facts.home}/.`) : SYSTEM_SETTINGS.test(path)) return true;
  const isAboveProject = facts.projectRoots.some((root) => isWithin(root, dirname(path)));
  return isAboveProject && /^\.|\.(json|toml|ya?ml|lock|work|cfg|ini)$|\.config\.\w+$/.test(basename(path));
}

/**
 * `isNamed` says that a command line names the path, which the program has not opened yet and may never open. What is
 * missing inside stays missing: to a program that looks for optional settings, only a forbidden file is an error.
 */
export function judgeRead(
  { path, exists }: Resolved,
  caller: Caller,
  supervision: Supervision,
  isNamed = false,
): Answer {
  const { rules, reporter } = supervision;
  const objection = rules.toRead(path);
  if (!objection || /^\/(proc|dev)\//.test(path) || !existsSync(path)) return 'continue';
  const { pid } = caller;
  const attempt = { act: 'read', target: path, pid } as const;
  const [program, ...args] = argumentsOf(pid);
  const wasAskedFor = args.some((arg) => arg === path || arg.endsWith(`/${basename(path)}`));
  if (!isNamed && (wasAskedFor || !isLookForSettings(path, supervision))) {
    const answer = reporter.refuse(attempt, objection);
    return exists ? answer : 'continue';
  }

  if (!isNamed && URL_HANDLERS.test(path)) {
    const answer = reporter.refuseQuietly(attempt);
    return exists ? answer : 'continue';
  }

  const observation = objected(attempt, objection, reporter.policy);
  const answer = reporter.refuseQuietly(attempt, observation.grant);
  if (reporter.enforced && reporter.isNews(`missed by ${program}: ${path}`, isNamed ? `${pid}` : '')) {
    reporter.send({ kind: 'missed', observation });
    reporter.tell(pid, explain(observation), false);
  }
  return exists ? answer : 'continue';
}
