import { statSync } from 'node:fs';
import { printable } from '../../base/text.js';
import { blocks, meets, reasonOf } from '../../core/match/parameters.js';
import { requirePolicy } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

/** Each example is tried on its own rule alone, so that another rule cannot hide a mistake. */
export function test(): void {
  const { policy, notices } = requirePolicy(commandLine());
  const trials = policy.rules.flatMap((rule) =>
    (['block', 'pass'] as const).flatMap((expected) =>
      (rule.examples?.[expected] ?? []).map((parameters) => ({ rule, expected, parameters })),
    ),
  );
  const failures = trials
    .filter(({ rule, expected, parameters }) => (blocks(rule) && meets(rule, parameters)) !== (expected === 'block'))
    .map(({ rule, expected, parameters }) => {
      const wrong = expected === 'block' ? 'should be blocked, but passes' : 'should pass, but is blocked';
      return `${rule.origin}: ${rule.action} ${JSON.stringify(parameters)} ${wrong} (${reasonOf(rule)})`;
    });
  const missing = policy.plugins
    .filter((plugin) => !statSync(plugin, { throwIfNoEntry: false })?.isFile())
    .map((plugin) => `The plugin ${plugin} is not a file, so it would deny every call.`);
  for (const notice of notices) console.error(printable(notice));
  for (const line of [...failures, ...missing]) console.log(printable(line));
  if (trials.length > 0) console.log(`Examples: ${trials.length - failures.length} passed, ${failures.length} failed.`);
  else if (missing.length === 0) console.log('The policy is valid. None of its rules has examples.');
  if (failures.length + missing.length > 0) process.exitCode = 1;
}
