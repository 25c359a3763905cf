// Tells a program that is about to start what it will lack. Most would fail with no word of why.
import { basename, resolve } from 'node:path';
import { isBelow } from '../../../base/paths.js';
import { GRANTS } from '../view/grants.js';
import { howToGrant } from '../view/objections.js';
import type { Caller } from './caller.js';
import type { Supervision } from './handlers.js';
import { judgeRead } from './reads.js';

const CHROMIUM = /^(chromium(-browser)?|(google-)?chrome(-stable)?)$/;
const MAX_PATH_LENGTH = 4096;

export function giveHints([file = '', ...args]: readonly string[], caller: Caller, supervision: Supervision): void {
  const { assignment, reporter, facts, rules } = supervision;
  const { policy, layout, withheldVariables } = assignment;
  const program = basename(file);

  const line = [program, ...args.slice(0, 2)].join(' ');
  const isNeeded = (grant: string) => GRANTS[grant]?.neededBy?.test(line);
  const grant = policy.run.credentials.some(isNeeded) ? undefined : layout.withheld.find(isNeeded);
  if (grant) {
    reporter.hint(caller.pid, `${program} runs without the ${grant} credential. ${howToGrant(grant)}`);
    reporter.refuseQuietly(
      { act: 'read', target: `the ${grant} credential`, pid: caller.pid },
      { list: 'run.credentials', entry: grant },
    );
  }

  // GH_TOKEN is for gh, and AWS_SECRET_ACCESS_KEY for aws.
  const isFor = (name: string): boolean =>
    name.startsWith(`${program.toUpperCase()}_`) || args.some((arg) => arg.includes(name));
  for (const name of withheldVariables.filter(isFor)) {
    reporter.hint(caller.pid, `${name} is withheld from this run. The user can grant it with --grant or run.env.`);
    reporter.refuseQuietly({ act: 'read', target: `$${name}`, pid: caller.pid }, { list: 'run.env', entry: name });
  }

  if (CHROMIUM.test(program) && !args.some((arg) => /^--(no-sandbox|type=|version)/.test(arg)))
    reporter.hint(caller.pid, `${program}'s own sandbox cannot start inside Curfew's. Add --no-sandbox.`);

  // Many programs ask whether a file is there before they open it, and no such question is trapped.
  for (const arg of args) {
    if (arg.length > MAX_PATH_LENGTH || !(arg.startsWith('../') || isBelow(arg, facts.home))) continue;
    const path = resolve(caller.cwd, arg);
    if (!rules.isApproach(path)) judgeRead({ path, exists: false }, caller, supervision, true);
  }
}
