// Follows shell code without running it, through every branch that could be taken, and tells the host what it meets.

import type { Pipeline, Redirected, Statement } from 'unbash';
import { endingsOf } from './builtins/control.js';
import { dispatch, runCommand } from './command.js';
import { testExpression } from './conditions.js';
import { runAndOr, runCase, runCounted, runFor, runIf, runWhile } from './control-flow.js';
import { hole } from './holes.js';
import { mayBeOn } from './options.js';
import { parseShell, refuseIfTooDeep } from './parse.js';
import { applyRedirects } from './redirects.js';
import {
  afterwards,
  type Endings,
  either,
  join,
  joinEndings,
  jumps,
  mapEndings,
  restored,
  type State,
  withValues,
} from './state.js';
import { evaluateArithmetic } from './words.js';
import { type Host, inEachWorld, type Runnable, type Shell, type World } from './world.js';

interface Frame {
  readonly name: string;
  readonly locals: Set<string>;
  /** How many pipes and background jobs enclosed the call. */
  readonly forks: number;
}

const MAX_RECURSION = 2;

export class Interpreter implements Shell {
  private readonly frames: Frame[] = [];
  private forks = 0;

  constructor(readonly host: Host) {}

  /** Runs code as a shell process of its own, and returns the state it ends in. */
  runProcess(code: string, state: State): State {
    return this.finish(this.evaluate(code, state)) ?? state;
  }

  evaluate(code: string, state: State): Endings {
    return this.run(parseShell(this.host.budget.spendOn(this.host.filled(code))), state);
  }

  run(node: Runnable, state: State): Endings {
    if (node.type === 'Command') return runCommand(node, this, state);
    return node.type === 'CompoundList' || node.type === 'AndOr'
      ? this.runCompound(node, state)
      : this.host.budget.deeper(() => this.runCompound(node, state));
  }

  capture(node: Runnable, state: State): readonly string[] {
    const channels = { ...state.channels, 1: { kind: 'capture' } } as const;
    const endings = this.unchecked(() => this.runSubshell(node, { ...state, channels, captured: [''] }));
    return afterwards(endings)?.captured ?? [''];
  }

  dispatch(argv: readonly string[], world: World): void {
    dispatch(argv, world, false);
  }

  callFunction([name = '', ...args]: readonly string[], state: State): Endings | undefined {
    const bodies = state.functions.get(name);
    if (!bodies) return undefined;
    const earlier = this.frames.filter((frame) => frame.name === name);
    if (earlier.length >= MAX_RECURSION) {
      const multiplies = earlier.some(({ forks }) => forks < this.forks);
      if (multiplies) this.host.emit({ kind: 'exhaust', what: `makes the function ${name} start copies of itself` });
      return either(state);
    }
    const frame = { name, locals: new Set(['@']), forks: this.forks };
    this.frames.push(frame);
    try {
      const endings = bodies.map((body) => this.run(body, withValues(state, '@', [args]))).reduce(joinEndings);
      const ended = {
        exit: endings.exit,
        ok: join(endings.ok, endings.return),
        fail: join(endings.fail, endings.return),
      };
      return mapEndings(ended, (after) => restored(after, state, frame.locals));
    } finally {
      this.frames.pop();
    }
  }

  declareLocal(name: string): void {
    this.frames.at(-1)?.locals.add(name);
  }

  leave(state: State): State {
    const untrapped = state.traps.length > 0 ? { ...state, traps: [] } : state;
    for (const handler of state.traps) this.evaluate(handler, untrapped);
    return untrapped;
  }

  private runCompound(node: Exclude<Runnable, { type: 'Command' }>, state: State): Endings {
    switch (node.type) {
      case 'Script':
        refuseIfTooDeep(node);
        // Bash would stop at the error, but zsh may know the form, unless a quote was left open.
        if (
          node.errors?.some(({ message }) => !/^unterminated .*(quote|backtick)/.test(message)) &&
          mayBeOn('zsh', state)
        )
          this.host.emit({ kind: 'unknown', what: 'holds zsh syntax that Curfew cannot read', mayDestroy: true });
        return this.runList(node.commands, state);
      case 'CompoundList':
        return this.runList(node.commands, state);
      case 'BraceGroup':
        return this.run(node.body, state);
      case 'Subshell':
        return this.runSubshell(node.body, state);
      case 'Pipeline':
        return this.runPipeline(node, state);
      case 'Redirected':
        return this.runRedirected(node, state);
      case 'AndOr':
        return runAndOr(node, this, state);
      case 'If':
        return runIf(node, this, state);
      case 'Case':
        return this.unchecked(() => runCase(node, this, state));
      case 'For':
      case 'Select':
        return this.unchecked(() => runFor(node, this, state));
      case 'While':
        return this.unchecked(() => runWhile(node, this, state));
      case 'ArithmeticFor':
        return this.unchecked(() => runCounted(node, this, state));
      case 'TestCommand':
        return inEachWorld(this, state, (world) => endingsOf(testExpression(node.expression, world), world.state));
      case 'ArithmeticCommand':
        return inEachWorld(this, state, (world) => {
          evaluateArithmetic(node.expression, world);
          return either(world.state);
        });
      case 'Function':
        this.host.budget.spend(state.functions.size / 16);
        return { ok: { ...state, functions: new Map(state.functions).set(node.name.value, [node.body]) } };
      case 'Coproc': {
        const channels = { ...state.channels, 60: { kind: 'text', texts: this.capture(node.body, state) } } as const;
        return { ok: withValues({ ...state, channels }, node.name?.value ?? 'COPROC', [['60', hole('$COPROC')]]) };
      }
    }
  }

  private runList(statements: readonly Statement[], state: State): Endings {
    let jumped: Endings = {};
    let last: Endings = { ok: state };
    let current: State | undefined = state;
    let unchecked = this.host.attempts();
    for (const { command, background } of statements) {
      if (!current) break;
      this.host.mayHaveFailed(unchecked);
      const before = this.host.attempts();
      last = background ? this.runJob(command, current) : this.run(command, current);
      if (last.exit || last.return || last.break || last.continue) jumped = joinEndings(jumped, jumps(last));
      // `set -e` has many exceptions, so it only rules out a failure where success is possible too.
      const stops: boolean = current.stopsOnError && command.type === 'Command';
      unchecked = last.fail && !stops ? before : this.host.attempts();
      current = (stops ? last.ok : undefined) ?? afterwards(last);
    }
    return { ...jumped, ok: last.ok, fail: last.fail };
  }

  private runJob(node: Runnable, state: State): Endings {
    this.unchecked(() => this.forked(() => this.runSubshell(node, state)));
    this.host.budget.jobs.started++;
    return { ok: state };
  }

  private runSubshell(node: Runnable, state: State): Endings {
    const { jobs } = this.host.budget;
    const { started, awaited } = jobs;
    const endings = this.run(node, state.traps.length > 0 ? { ...state, traps: [] } : state);
    // A subshell waits only for its own jobs. A substitution may still count them.
    if (jobs.started === started && node.type === 'CompoundList') jobs.awaited = awaited;
    const captured = this.finish(endings)?.captured ?? state.captured;
    return either(captured === state.captured ? state : { ...state, captured });
  }

  private finish(endings: Endings): State | undefined {
    const ended = [endings.return, endings.break, endings.continue].reduce(join, afterwards(endings));
    return join(ended && this.leave(ended), endings.exit);
  }

  private runPipeline({ commands, prefixes }: Pipeline, state: State): Endings {
    const attempts = this.host.attempts();
    let endings: Endings = either(state);
    let stage = state;
    for (const [at, command] of commands.entries()) {
      const entry = stage;
      if (commands.length === 1) endings = this.run(command, state);
      else if (at < commands.length - 1) {
        const texts = this.forked(() => this.capture(command, entry));
        stage = { ...state, channels: { ...state.channels, 0: { kind: 'text', texts } } };
      } else {
        const isOwn = mayBeOn('zsh', state) || mayBeOn('lastpipe', state);
        const last = isOwn ? this.run(command, entry) : this.runSubshell(command, entry);
        endings = mapEndings(last, (after) => ({ ...after, channels: state.channels }));
      }
    }
    const negated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
    if (negated) this.host.mayHaveFailed(attempts);
    return negated ? { ...endings, ok: endings.fail, fail: endings.ok } : endings;
  }

  private runRedirected({ command, redirects }: Redirected, state: State): Endings {
    return inEachWorld(this, state, (world) => {
      applyRedirects(redirects, world);
      const endings = this.run(command, world.state);
      return mapEndings(endings, (after) => ({ ...after, channels: state.channels }));
    });
  }

  /** For code whose ending does not show whether its commands succeeded. */
  private unchecked<T>(body: () => T): T {
    const first = this.host.attempts();
    const result = body();
    this.host.mayHaveFailed(first);
    return result;
  }

  private forked<T>(body: () => T): T {
    this.forks++;
    try {
      return body();
    } finally {
      this.forks--;
    }
  }
}
