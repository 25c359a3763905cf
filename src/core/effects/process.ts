import { posix } from 'node:path';
import type { Act } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import { FactsView } from '../model/facts-view.js';
import type { Target } from '../model/target.js';
import type { Budget } from '../shell/budget.js';
import { derived, fill, hole, isKnown, shown } from '../shell/holes.js';
import { Interpreter } from '../shell/interpreter.js';
import { withSettings } from '../shell/options.js';
import { descriptorAt } from '../shell/redirects.js';
import { CWD, inFolder, inheritedState, initialState, type State, withValues } from '../shell/state.js';
import { World } from '../shell/world.js';
import type { Disk } from './disk.js';
import type { Details, Invocation, Launch, RunsAs } from './program.js';
import type { Recorder } from './recorder.js';
import type { SecretFlow } from './secret-flow.js';
import { absolute } from './targets.js';

/** What a process needs of the analysis it is part of. */
interface ProcessOptions {
  readonly budget: Budget;
  readonly disk: Disk;
  readonly facts: Facts;
  readonly recorder: Recorder;
  withScript(path: string, cwd: string, analyse: (code: string) => void, runsAs?: RunsAs): void;
}

/** What a process has done so far, shared with the entries that it is handed to. */
interface Own {
  printed: boolean;
  loaded?: Readonly<Record<string, string>>;
}

/** A program being run in one world of the analysis. */
export class Process implements Invocation {
  readonly command: string;
  readonly name: string;
  readonly args: readonly string[];
  private view: Facts | undefined;

  constructor(
    argv: readonly string[],
    private readonly world: World,
    private readonly analysis: ProcessOptions,
    private readonly own: Own = { printed: false },
  ) {
    this.command = argv[0] ?? '';
    this.name = this.command.slice(this.command.lastIndexOf('/') + 1);
    this.args = argv.slice(1);
  }

  get cwd(): string {
    return this.world.cwd;
  }

  get piped(): string | undefined {
    return this.world.input();
  }

  get stdin(): string | undefined {
    const { piped } = this;
    return piped && this.filled(piped);
  }

  get captured(): boolean {
    return this.world.state.channels[1]?.kind === 'capture';
  }

  get remote(): string | undefined {
    return this.analysis.recorder.context.remote;
  }

  get secrets(): SecretFlow {
    return this.analysis.disk.secrets;
  }

  get facts(): Facts {
    this.view ??= new FactsView(this.analysis.facts, this.analysis.disk.files);
    return this.view;
  }

  env(name: string): string | undefined {
    const { loaded } = this.own;
    if (loaded && Object.hasOwn(loaded, name)) return loaded[name];
    return this.world.state.variables.get(name)?.exported === false ? undefined : this.world.lookUp(name)?.[0];
  }

  envNames(): readonly string[] {
    const exported = [...this.world.state.variables].flatMap(([name, { exported }]) =>
      exported && name !== CWD ? [name] : [],
    );
    return [
      ...new Set([
        ...(this.remote ? [] : Object.keys(this.facts.env)),
        ...exported,
        ...Object.keys(this.own.loaded ?? {}),
      ]),
    ];
  }

  loadVariables(content: string): void {
    this.own.loaded = { ...this.own.loaded, ...Object.fromEntries(this.analysis.disk.variablesIn(content)) };
  }

  with(args: readonly string[], name = this.name): Invocation {
    return new Process([name, ...args], this.world, this.analysis, this.own);
  }

  target(path: string, follow?: boolean): Target {
    return this.analysis.disk.target(path, this.cwd, follow);
  }

  emit(act: Act): void {
    this.analysis.recorder.emit(act);
  }

  read(path: string, details?: Details<'read'>): string {
    const piped = this.world.input(path === '-' ? '0' : (descriptorAt(path) ?? ''));
    return piped ?? (path === '-' ? hole('input') : this.analysis.disk.read(path, this.cwd, details));
  }

  source(path: string): string | undefined {
    return this.filled(this.read(path));
  }

  withScript(path: string, analyse: (code: string) => void, runsAs?: RunsAs): void {
    const piped = this.world.input(descriptorAt(path) ?? '');
    if (piped === undefined) this.analysis.withScript(path, this.cwd, analyse, runsAs);
    else analyse(this.filled(piped));
  }

  filled(text: string): string {
    return this.analysis.disk.filled(text);
  }

  evaluate(code: string): boolean {
    return this.analysis.recorder.evaluate(code);
  }

  exists(path: string): boolean {
    const target = this.target(path, false);
    return target.resolved && this.analysis.disk.files.kind(target.path) !== undefined;
  }

  isFolder(path: string): boolean {
    const target = this.target(path);
    return target.resolved && this.analysis.disk.files.isFolder(target.path);
  }

  makeFolder(path: string): void {
    const target = this.target(path);
    if (!this.isFolder(path)) this.emit({ kind: 'write', target, how: 'create' });
    if (target.resolved) this.analysis.disk.files.put(target.path, 'directory');
  }

  makePipe(path: string): void {
    const target = this.target(path);
    this.emit({ kind: 'write', target, how: 'create' });
    if (target.resolved && !this.exists(path)) this.analysis.disk.files.put(target.path, 'other');
  }

  link(path: string, destination: string): void {
    const target = this.target(path, false);
    if (!target.resolved || !isKnown(destination)) return;
    this.analysis.disk.files.put(target.path, 'symlink', absolute(destination, posix.dirname(target.path)));
  }

  write(path: string, content?: string, details?: Details<'write'>, replaces?: string): void {
    const descriptor = path === '/dev/tty' ? '2' : descriptorAt(path);
    if (descriptor === '1') this.print(content ?? '');
    else if (descriptor === '2') this.analysis.recorder.display(content ?? '');
    else this.analysis.disk.write(path, this.cwd, content, details, replaces);
  }

  remove(path: string, details?: Details<'delete'>): void {
    this.analysis.disk.remove(path, this.cwd, details);
  }

  connect(address: string): string {
    return this.analysis.recorder.connect(address);
  }

  upload(address: string, payload: string): void {
    this.analysis.recorder.upload(address, payload);
  }

  disclose(to: string, payload: string): void {
    this.analysis.recorder.disclose(to, payload);
  }

  written(): ReadonlyMap<string, string> {
    return new Map(this.analysis.disk.files.allWritten());
  }

  print(text: string): void {
    this.own.printed = true;
    this.world.print(text);
  }

  run(argv: readonly string[], launch: Launch = {}): void {
    if (argv.length === 0) return;
    const { analysis, world } = this;
    this.launch(launch, (state) => {
      const child = new World(world.shell, state, world.choose);
      const command = shown(argv.join(' '));
      analysis.budget.spend(1 + command.length / 64);
      analysis.recorder.within(command, () => world.shell.dispatch(argv, child));
      return child.state;
    });
  }

  shell(code: string, launch: Launch = {}): void {
    const [zero = this.name, ...args] = launch.args ?? [];
    this.launch(launch, (state) => {
      const started = withSettings(state, launch.settings ?? []);
      const named = withValues(withValues(started, '0', [[zero]]), '.source', [[zero]]);
      return new Interpreter(this.world.shell.host).runProcess(code, withValues(named, '@', [args]));
    });
  }

  /** A program that says nothing about its output may pass on what it was fed, though hardly a password. */
  finish(): void {
    if (this.own.printed) return;
    const fed = fill(this.piped ?? '', ({ kind }) => (kind === 'secret' ? '' : undefined));
    this.print(derived(`$(${[this.name, ...this.args.slice(0, 2)].join(' ').slice(0, 60)})`, fed));
  }

  private launch({ cwd, env = {}, stdin, remote, mounts, disposable }: Launch, body: (state: State) => State): void {
    const { world, analysis } = this;
    const parent = world.state;
    let state =
      remote === undefined
        ? inheritedState(parent)
        : { ...initialState(hole('$PWD')), channels: parent.channels, captured: parent.captured };
    if (cwd) {
      const folder = absolute(cwd, remote === undefined ? this.cwd : hole('$PWD'));
      state = inFolder(state, isKnown(folder) ? posix.resolve(folder) : folder);
    }
    for (const [name, value] of Object.entries({ ...this.own.loaded, ...env }))
      state = withValues(state, name, [value === undefined ? [] : [value]], true);
    if (stdin !== undefined) state = { ...state, channels: { ...state.channels, 0: { kind: 'text', texts: [stdin] } } };
    const place = remote === undefined ? {} : { remote: shown(remote), mounts, disposable };
    const { captured } = analysis.budget.deeper(() => analysis.recorder.in(place, () => body(state)));
    world.state = { ...world.state, captured };
    this.own.printed = true;
  }
}
