// Bounds on analysis, so that its time is linear in the command and nothing an agent writes can stall a hook.

export const MAX_COMMAND_LENGTH = 2 * 1024 * 1024;
export const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_DEPTH = 100;
const MAX_STEPS = 1_000_000;
const MAX_STEPS_OF_A_SCRIPT = 60_000;
const MAX_SCRIPT_STEPS = 150_000;
const UNHURRIED_SCRIPT_STEPS = 20_000;
const MAX_ITERATIONS = 2_000;

/** Its message completes "This call …". */
export class LimitExceeded extends Error {}

export class Budget {
  /** How often so far a job was started, one was waited for or ended or disowned, and the shell slept. */
  readonly jobs = { started: 0, awaited: 0, disowned: 0, sleeps: 0 };
  /** What is left for the command, or for the script that is being read. */
  private steps = MAX_STEPS;
  /** Spent by all scripts together. */
  private scriptSteps = 0;
  private scripts = 0;
  private iterations = MAX_ITERATIONS;
  private depth = 0;

  /** A step is about one simple command. */
  spend(steps = 1): void {
    this.steps -= steps;
    if (this.scripts > 0) this.scriptSteps += steps;
    if (this.steps < 0 || (this.scripts > 0 && this.scriptSteps > MAX_SCRIPT_STEPS))
      throw new LimitExceeded('does too much to analyse');
  }

  /** Reaching the end of a costly script matters more than following all its values. */
  get hurried(): boolean {
    return this.scripts > 0 && this.scriptSteps > UNHURRIED_SCRIPT_STEPS;
  }

  /** Charges for building a text, since `x=$x$x` doubles one in a single step. */
  spendOn(text: string): string {
    this.spend(text.length / 256);
    return text;
  }

  /** Whether one more pass of a loop can be followed with its real values. */
  takeIteration(): boolean {
    return !this.hurried && this.iterations-- > 0;
  }

  deeper<T>(body: () => T): T {
    if (this.depth >= MAX_DEPTH) throw new LimitExceeded(`is nested more than ${MAX_DEPTH} levels deep`);
    this.depth++;
    try {
      return body();
    } finally {
      this.depth--;
    }
  }

  /** A script on disk has an allowance of its own, so a long one cannot use up its caller's. */
  inScript<T>(body: () => T): T {
    const callers = this.steps;
    this.steps = MAX_STEPS_OF_A_SCRIPT;
    this.scripts++;
    try {
      return body();
    } finally {
      this.scripts--;
      this.steps = callers;
    }
  }
}
