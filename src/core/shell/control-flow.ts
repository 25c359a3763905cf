import type { AndOr, ArithmeticFor, Case, For, If, Select, While } from 'unbash';
import { derived, hole, isKnown } from './holes.js';
import { matchesPattern } from './patterns.js';
import { afterwards, type Endings, either, join, joinEndings, jumps, type State, withValues } from './state.js';
import { evaluateArithmetic, expandFields, expandPattern, expandText } from './words.js';
import { inEachWorld, type Runnable, type Shell } from './world.js';

const givesUp = (node: Runnable): boolean =>
  node.type === 'Command' &&
  /^(exit|return)$/.test(node.name?.text ?? '') &&
  !node.suffix.some((word) => 'text' in word && word.text === '0');

export function runAndOr({ commands, operators }: AndOr, shell: Shell, state: State): Endings {
  const attempts = shell.host.attempts();
  let endings: Endings = { ok: state };
  for (const [at, command] of commands.entries()) {
    const taken = operators[at - 1] === '||' ? 'fail' : 'ok';
    const entry = endings[taken];
    // One side of `||` has failed or was left out.
    const isEitherWay = taken === 'fail' && !givesUp(command);
    if (isEitherWay) shell.host.mayHaveFailed(attempts);
    if (entry) endings = joinEndings({ ...endings, [taken]: undefined }, shell.run(command, entry));
    if (isEitherWay) shell.host.mayHaveFailed(attempts);
  }
  return endings;
}

export function runIf(node: If, shell: Shell, state: State): Endings {
  let endings: Endings = {};
  let untaken: State | undefined = state;
  const attempts = shell.host.attempts();
  for (const branch of [node, ...node.elif]) {
    if (!untaken) break;
    const condition = shell.run(branch.clause, untaken);
    endings = joinEndings(endings, jumps(condition));
    if (condition.ok) endings = joinEndings(endings, shell.run(branch.then, condition.ok));
    shell.host.mayHaveFailed(attempts);
    untaken = condition.fail;
  }
  const otherwise = untaken && node.else ? shell.run(node.else, untaken) : { ok: untaken };
  shell.host.mayHaveFailed(attempts);
  return joinEndings(endings, otherwise);
}

export function runCase(node: Case, shell: Shell, state: State): Endings {
  return inEachWorld(shell, state, (world) => {
    const subject = expandText(node.word, world);
    let endings: Endings = {};
    let unmatched = true;
    let fallingThrough: State | undefined;
    for (const item of node.items) {
      const patterns = unmatched ? item.pattern.map((word) => expandPattern(word, world)) : [];
      // An extended glob is widened to `*`, so it may match but is never sure to.
      const exact = !item.pattern.some(({ parts }) => parts?.some(({ type }) => type === 'ExtendedGlob'));
      const matching = patterns.some(
        (pattern) => pattern === '*' || (isKnown(subject + pattern) && matchesPattern(pattern, subject)),
      );
      const possible = matching || patterns.some((pattern) => !isKnown(subject + pattern));
      const entry = join(fallingThrough, possible ? world.state : undefined);
      const body: Endings = entry ? shell.run(item.body, entry) : {};
      fallingThrough = item.terminator === ';&' ? afterwards(body) : undefined;
      endings = joinEndings(endings, body);
      if (matching && exact && item.terminator !== ';;&') unmatched = false;
    }
    return unmatched ? joinEndings(endings, { ok: world.state }) : endings;
  });
}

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
    this.exits = joinEndings(this.exits, { ok: body.break, exit: body.exit, return: body.return });
    return join(afterwards(body), body.continue);
  }

  leave(state: State | undefined): void {
    this.exits = joinEndings(this.exits, { ok: state });
  }

  get endings(): Endings {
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
    return loop.endings;
  });
}

export function runWhile(node: While, shell: Shell, state: State): Endings {
  return repeat(node, shell, state, (current) => {
    const attempts = shell.host.attempts();
    const endings = shell.run(node.clause, current);
    if (node.kind !== 'while') shell.host.mayHaveFailed(attempts);
    return node.kind === 'while' ? endings : { ...endings, ok: endings.fail, fail: endings.ok };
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
  const { jobs } = shell.host.budget;
  const before = { ...jobs };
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
  const outlive = jobs.awaited === before.awaited || jobs.disowned > before.disowned;
  if (current && !loop.ends && jobs.started > before.started && outlive)
    shell.host.emit({
      kind: 'exhaust',
      what: 'starts background jobs without end',
      paced: jobs.sleeps > before.sleeps,
    });
  // The passes that were not followed may end the loop, so what comes after it still counts.
  loop.leave(
    current && current.captured !== state.captured
      ? { ...current, captured: current.captured.map((text) => text + hole('…')) }
      : current,
  );
  return loop.endings;
}
