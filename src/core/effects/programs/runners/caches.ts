// Asking a tool where its cache is, usually in order to empty it.
import { hole } from '../../../shell/holes.js';
import type { Invocation } from '../../program.js';

const QUESTION = /^(cache dir|config get cache|store path|env GO(MOD)?CACHE|--cache)$/;

/** Where exactly is not known, only that it is a cache. Returns whether it was asked. */
export function answerCacheQuestion(call: Invocation): boolean {
  const asked = call.captured && QUESTION.test(call.args.join(' '));
  if (asked) call.print(`${call.facts.home}/.cache/${hole(call.name)}\n`);
  return asked;
}
