import { resolve } from 'node:path';
import { programs } from '../../effects/programs/index.js';
import { deniedBy } from '../../match/lists.js';
import { coversPath } from '../../match/paths.js';
import { runtimeSet } from '../../match/runtime.js';
import { defineRule } from '../rule.js';

/** What a program that Curfew does not know does with a file is unknown, but it will at least read it. */
export const policyArgument = defineRule({
  id: 'policy-argument',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: 'Stops a path that the policy denies reading from being handed to a program that Curfew does not know.',
  instead: 'Leave that path out, or ask the user to allow it.',
  on: ['run'],
  check({ program, args, cwd, remote }, { policy, facts: { files, home } }) {
    const { deny } = policy.filesystem.read;
    if (deny.length === 0 || remote || programs.has(program) || runtimeSet(home).commands.includes(program)) return;
    // A bare word is more likely a subcommand than the folder of the same name.
    for (const word of args.map((arg) => arg.replace(/^--?[\w-]+=/, '')).filter((arg) => /[./]/.test(arg))) {
      const path = resolve(cwd ?? '/', word);
      if (!files.kind(path)) continue;
      const pattern = deny.find((one) => coversPath(one, path) || coversPath(one, files.realPath(path)));
      if (pattern) return `hands ${program} ${path}, ${deniedBy(pattern).why}`;
    }
    return undefined;
  },
});
