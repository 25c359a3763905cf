// V8 compiles code and patterns on first use, which would make a session's first calls several times slower.
import { attempt } from '../../base/errors.js';
import type { Call } from '../../core/model/call.js';
import { defaultPolicy } from '../../core/model/policy.js';
import { judge } from '../../guard/judge/index.js';
import { machineFacts } from '../../state/facts/index.js';

/** Nothing is there, so no project is read and git is not started. */
const NOWHERE = '/dev/null/project';

const COMMANDS = [
  'cd app && npm run build 2>&1 | grep -v warn > "$OUT/build.txt"',
  'for name in *.md; do sed -i "s/a/b/" "$name"; done; cp a b; rm -r b',
  'git add . && git commit -m "$(cat message)"; curl http://localhost/; pytest',
];

/** Judges made-up calls, and keeps nothing. A pattern is compiled to machine code the second time that it runs. */
export function warmUp(): void {
  for (const command of [...COMMANDS, ...COMMANDS]) {
    const call: Call = { tool: 'Bash', cwd: NOWHERE, input: { command }, actions: [{ kind: 'shell', command }] };
    const facts = machineFacts({ startDir: NOWHERE, env: { HOME: NOWHERE } });
    attempt(() => judge(call, { facts, policy: defaultPolicy }));
  }
}
