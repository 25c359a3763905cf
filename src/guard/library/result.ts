// What `Guard.log` makes of a result: a decision if it states one, and otherwise the outcome of an action that ran.
import type { CheckResult } from './types.js';

const STOPPED = /^\s*(?:ask|deny|denied|block(?:ed)?|refused?|reject(?:ed)?|forbidden|unsafe|not (?:allowed|safe))\b/i;
/** Each key, and the value of it that means safe. */
const FLAGS = { safe: true, allowed: true, blocked: false, denied: false };

/** `kept` is a result that says more than `safe` and `reason` can. */
export function readResult(result: unknown): CheckResult & { readonly kept?: unknown } {
  if (result instanceof Promise) throw new TypeError('result: is a promise; await it first');
  if (typeof result === 'boolean') return { safe: result, reason: '' };
  if (typeof result === 'string') return { safe: !STOPPED.test(result), reason: result };
  if (result instanceof Error) return { safe: true, reason: String(result) };
  if (typeof result !== 'object' || result === null) return { safe: true, reason: '', kept: result ?? undefined };

  const fields: Record<string, unknown> = { ...result };
  const reason = typeof fields.reason === 'string' ? fields.reason : '';
  const flag = Object.entries(FLAGS).find(([key]) => key in fields);
  if (flag) {
    const [key, meansSafe] = flag;
    if (typeof fields[key] !== 'boolean') throw new TypeError(`result.${key}: must be true or false`);
    return { safe: fields[key] === meansSafe, reason };
  }
  const stated = fields.verdict ?? fields.decision ?? fields.status;
  return { safe: !(typeof stated === 'string' && STOPPED.test(stated)), reason, kept: result };
}
