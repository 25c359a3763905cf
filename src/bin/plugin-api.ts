// What a plugin gets when it imports Curfew. The whole library would double the time that plugins add to each call.
import { createRequire } from 'node:module';
import { bundlePath } from '../base/bundles.js';
import type { GuardOptions } from '../guard/library/types.js';

export { PolicyBase } from '../guard/judge/policy-base.js';

/** `new Guard()` yields what this returns. */
export function Guard(options?: GuardOptions): object {
  const library = createRequire(import.meta.url)(bundlePath('index.cjs')) as typeof import('../index.js');
  return new library.Guard(options);
}
