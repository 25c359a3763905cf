import type { AndOr, Case, If } from 'unbash';
import { isKnown } from './holes.js';
import { matchesPattern } from './patterns.js';
import { afterwards, type Endings, join, joinOutcomes, jumps, type State } from './state.js';
import { expandPattern, expandText } from './words.js';
import { inEachWorld, type Shell } from './world.js';

export function runAndOr({ commands, operators }: AndOr, shell: Shell, state: State): Endings {
  let outcome: Endings = { ok: state };
  for (const [at, command] of commands.entries()) {
    const taken = operators[at - 1] === '||' ? 'fail' : 'ok';
    const entry = outcome[taken];
    if (entry) outcome = joinOutcomes({ ...outcome, [taken]: undefined }, shell.run(command, entry));
  }
  return outcome;
}

export function runIf(node: If, shell: Shell, state: State): Endings {
  let outcome: Endings = {};
  let untaken: State | undefined = state;
  for (const branch of [node, ...node.elif]) {
    if (!untaken) break;
    const condition = shell.run(branch.clause, untaken);
    outcome = joinOutcomes(outcome, jumps(condition));
    if (condition.ok) outcome = joinOutcomes(outcome, shell.run(branch.then, condition.ok));
    untaken = condition.fail;
  }
  return joinOutcomes(outcome, untaken && node.else ? shell.run(node.else, untaken) : { ok: untaken });
}

export function runCase(node: Case, shell: Shell, state: State): Endings {
  return inEachWorld(shell, state, (world) => {
    const subject = expandText(node.word, world);
    let outcome: Endings = {};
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
      outcome = joinOutcomes(outcome, body);
      if (matching && exact && item.terminator !== ';;&') unmatched = false;
    }
    return unmatched ? joinOutcomes(outcome, { ok: world.state }) : outcome;
  });
}
