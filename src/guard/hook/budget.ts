// An agent lets a call run when its hook times out, so the hook keeps to a limit of its own that ends well before.
import { Script } from 'node:vm';
import { codeOf } from '../../base/errors.js';

export const BUDGET_SECONDS = 20;
export const AGENT_TIMEOUT_SECONDS = 60;

const SLOT = Symbol.for('curfew.work');
let runner: Script | undefined;
let isLeftToCaller = false;

/** For a thread that is ended from outside when it overruns. Watching from inside starts another thread for each call. */
export function leaveBudgetToCaller(): void {
  isLeftToCaller = true;
}

/** Unlike a timer, this also ends a loop or a regular expression that never yields. */
export function withinBudget<Result>(work: () => Result): Result {
  if (isLeftToCaller) return work();
  runner ??= new Script(`globalThis[Symbol.for('${SLOT.description}')]()`);
  Reflect.set(globalThis, SLOT, work);
  try {
    return runner.runInThisContext({ timeout: BUDGET_SECONDS * 1000, displayErrors: false });
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new Error(`it took longer than ${BUDGET_SECONDS} seconds`)
      : error;
  } finally {
    Reflect.deleteProperty(globalThis, SLOT);
  }
}
