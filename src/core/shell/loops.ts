import type { ArithmeticFor, For, Select, While } from 'unbash';
import { derived, hole } from './holes.js';
import { afterwards, type Endings, either, join, joinOutcomes, type State, withValues } from './state.js';
import { evaluateArithmetic, expandFields } from './words.js';
import { inEachWorld, type Shell } from './world.js';

/** Passes of a loop whose condition is known to hold, such as one that shifts through its arguments. */
const MAX_CERTAIN_PASSES = 32;
/** Passes of a loop that may end at any time: enough for a value to move through a few variables. */
const MAX_UNCERTAIN_PASSES = 3;

/** Collects the ways out of a loop. */
class Loop {
  private exits: Endings = {};

  get ends(): boolean {
    return Object.values(this.exits).some(Boolean);
  }

  /** Returns the state that the next pass starts in, if there is one. */
  pass(body: Endings): State | undefined {
    this.exits = joinOutcomes(this.exits, { ok: body.break, exit: body.exit, return: body.return });
    return join(afterwards(body), body.continue);
  }

  leave(state: State | undefined): void {
    this.exits = joinOutcomes(this.exits, { ok: state });
  }

  get outcome(): Endings {
    return { ...this.exits, fail: this.exits.ok };
  }
}

export function runFor(node: For | Select, shell: Shell, state: State): Endings {
  const name = node.name.value;
  return inEachWorld(shell, state, (world) => {
    const items = node.wordlist?.flatMap((word) => expandFields(word, world)) ?? world.lookUp('@') ?? [];
    const loop = new Loop();
    let current: State | undefined = world.state;
    for (let at = 0; current && at < items.length; at++) {
      // Once the allowance is spent, one last pass takes all the remaining items together.
      const last = !shell.host.budget.takeIteration();
      const rest = last ? items.slice(at) : [items[at] ?? ''];
      const values =
        rest.length > MAX_CERTAIN_PASSES ? [[derived(`$${name}`, rest.join(''))]] : rest.map((item) => [item]);
      current = loop.pass(shell.run(node.body, withValues(current, name, values)));
      if (last) break;
    }
    loop.leave(current);
    return loop.outcome;
  });
}

export function runWhile(node: While, shell: Shell, state: State): Endings {
  return repeat(node, shell, state, (current) => {
    const outcome = shell.run(node.clause, current);
    return node.kind === 'while' ? outcome : { ...outcome, ok: outcome.fail, fail: outcome.ok };
  });
}

export function runCounted(node: ArithmeticFor, shell: Shell, state: State): Endings {
  return repeat(node, shell, state, (current) =>
    inEachWorld(shell, current, (world) => {
      for (const expression of [node.initialize, node.test, node.update]) evaluateArithmetic(expression, world);
      return node.test ? either(world.state) : { ok: world.state };
    }),
  );
}

function repeat(node: While | ArithmeticFor, shell: Shell, state: State, test: (state: State) => Endings): Endings {
  const loop = new Loop();
  let current: State | undefined = state;
  let uncertain = 0;
  for (let passes = 0; current && passes < MAX_CERTAIN_PASSES && uncertain < MAX_UNCERTAIN_PASSES; passes++) {
    const condition = test(current);
    loop.pass(condition);
    loop.leave(condition.fail);
    if (condition.fail || loop.ends) uncertain++;
    const started: State | undefined = condition.ok;
    const next: State | undefined = started && loop.pass(shell.run(node.body, started));
    const settled = next?.variables === current.variables || next?.variables === started?.variables;
    current = next;
    if (settled || !shell.host.budget.takeIteration()) break;
  }
  if (current?.unwaitedJob && !loop.ends)
    shell.host.emit({ kind: 'exhaust', what: 'starts background jobs without end' });
  // The passes that were not followed may end the loop, so what comes after it still counts.
  loop.leave(
    current && current.captured !== state.captured
      ? { ...current, captured: current.captured.map((text) => text + hole('…')) }
      : current,
  );
  return loop.outcome;
}
