// One call's analysis: the host that the shell and the program tables report to.

import { dirname } from 'node:path';
import type { Act } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { FileFacts } from '../model/files.js';
import { display } from '../places/names.js';
import { zoneOf } from '../places/zones.js';
import { isSecretVariable } from '../secrets/settings.js';
import { isSecretFile } from '../secrets/stores.js';
import { Budget, LimitExceeded, MAX_SCRIPT_BYTES } from '../shell/budget.js';
import { hole, holesIn, isKnown, shown, withoutHoles } from '../shell/holes.js';
import type { Host, World } from '../shell/world.js';
import { Disk } from './disk.js';
import { dispatch } from './dispatch.js';
import { interpreterOf, isCompiled, isShell } from './languages/shebang.js';
import { NO_FILES, Overlay } from './overlay.js';
import { Process } from './process.js';
import type { RunsAs } from './program.js';
import { programs } from './programs/index.js';
import { Recorder } from './recorder.js';
import { type Concern, SecretFlow } from './secret-flow.js';

const MAX_SCRIPT_DEPTH = 8;
const NO_SCRIPT = 'is not a script that can be read';
const INSTALLED = /\/(node_modules|\.?venv|site-packages|google-cloud-sdk)\//;

export class Analysis implements Host {
  readonly recorder = new Recorder(() => this.disk.secrets);
  readonly budget = new Budget();
  private readonly disks = new Map<string | undefined, Disk>();
  private readonly openScripts: string[] = [];

  constructor(
    readonly facts: Facts,
    private readonly cwd: string,
    private readonly concern?: Concern,
  ) {}

  /** The disk of the machine that the current step runs on. Nothing is known about another machine's. */
  get disk(): Disk {
    const { remote } = this.recorder.context;
    const known = this.disks.get(remote);
    if (known) return known;
    const files = remote === undefined ? this.facts.files : NO_FILES;
    const secrets = new SecretFlow(this.facts, files, this.cwd, this.concern);
    const disk = new Disk(new Overlay(files), secrets, this.facts, this.recorder, this.budget);
    this.disks.set(remote, disk);
    return disk;
  }

  get files(): FileFacts {
    return this.disk.files;
  }

  environment(name: string): string | undefined {
    const local = this.recorder.context.remote === undefined && Object.hasOwn(this.facts.env, name);
    const value = local ? this.facts.env[name] : undefined;
    if (isSecretVariable(name, value)) return hole(`$${name}`, 'secret');
    return name === 'HOME' ? (value ?? this.facts.home) : name === 'IFS' ? undefined : value;
  }

  homeOf(user: string): string {
    if (this.facts.home.endsWith(`/${user}`)) return this.facts.home;
    return user === 'root' ? '/root' : `${dirname(this.facts.home) === '/Users' ? '/Users' : '/home'}/${user}`;
  }

  run(argv: readonly string[], world: World): void {
    const process = new Process(argv, world, this);
    this.announce(argv, world);
    dispatch(process);
    process.finish();
  }

  announce([command = '', ...args]: readonly string[], world: World): void {
    const { cwd } = world;
    this.recorder.emit({
      kind: 'run',
      program: shown(command.slice(command.lastIndexOf('/') + 1)),
      args: args.map(shown),
      cwd: isKnown(cwd) ? cwd : undefined,
      unresolved: !isKnown(command) ? 'program' : args.every(isKnown) ? undefined : 'args',
      file: command.includes('/') ? this.disk.target(command, cwd) : undefined,
      ownInput: world.state.channels[0] === undefined,
    });
  }

  withScript<T>(path: string, cwd: string, analyse: (code: string) => T, runsAs: RunsAs = 'shell'): T | undefined {
    const { disk, facts, recorder } = this;
    const target = disk.target(path, cwd);
    const written = disk.written(target);
    if (written !== undefined) {
      const code = disk.filled(written);
      if (withoutHoles(code).trim() !== '') return this.once(path, () => analyse(code));
      // Not even its language is known: it may be a download, or only what a compiler made.
      recorder.evaluate(code);
      for (const { kind, label } of holesIn(code))
        if (kind === 'file') this.unread(label, 'is too large to analyse', runsAs);
      return undefined;
    }
    if (!target.resolved) return undefined;
    if (INSTALLED.test(target.path) || ['system', 'toolchain', 'cache'].includes(zoneOf(target.path, facts)))
      return undefined;
    recorder.emit({ kind: 'read', target, takes: 'content' });
    if (isSecretFile(target, facts)) return undefined;
    const code = disk.files.text(target.path, MAX_SCRIPT_BYTES);
    if (code === undefined) return this.unread(target.path, 'is too large to analyse', runsAs);
    if (runsAs !== 'shell' && isCompiled(code)) return this.unread(target.path, NO_SCRIPT, runsAs);
    try {
      const lines = code.replaceAll('\r\n', '\n').replaceAll('\0', '');
      return this.once(target.path, () =>
        recorder.in({ scripted: true }, () => this.budget.inScript(() => analyse(lines))),
      );
    } catch (error) {
      if (error instanceof LimitExceeded) return this.unread(target.path, error.message, runsAs);
      throw error;
    }
  }

  /** Says that a file runs unjudged. Only of shell code is that unexpected: other programs are never seen whole. */
  private unread(path: string, why: string, runsAs: RunsAs): undefined {
    const { facts, files } = this;
    const say = (reason: string, unread?: string): void => {
      const what = `runs ${display({ resolved: true, path }, facts)}, which ${reason}`;
      this.emit({ kind: 'unknown', what, mayDestroy: false, unread });
    };
    const kind = files.kind(path);
    if (kind === 'other' && zoneOf(path, facts) !== 'device')
      say('is a pipe, so its code cannot be read beforehand', path);
    if (kind !== 'file') return undefined;
    const opening = facts.work?.opening(path);
    if (opening === undefined || (runsAs !== 'shell' && isCompiled(opening))) say(NO_SCRIPT);
    else say(why, runsAs === 'shell' || (runsAs === 'program' && isShell(interpreterOf(opening))) ? path : undefined);
    return undefined;
  }

  /** Scripts may call each other, but only so deep, and a script that calls itself is followed once more. */
  private once<T>(path: string, analyse: () => T): T | undefined {
    if (this.openScripts.filter((open) => open === path).length > 2) return undefined;
    if (this.openScripts.length >= MAX_SCRIPT_DEPTH) throw new LimitExceeded('nests scripts too deeply to analyse');
    this.openScripts.push(path);
    try {
      return analyse();
    } finally {
      this.openScripts.pop();
    }
  }

  knows = (program: string): boolean => programs.has(program);
  attempts = (): number => this.recorder.attempts;
  mayHaveFailed = (first: number): void => this.recorder.mayHaveFailed(first);
  emit = (act: Act): void => this.recorder.emit(act);
  within = <T>(command: string, body: () => T): T => this.recorder.within(command, body);
  display = (text: string): void => this.recorder.display(text);
  open: Host['open'] = (path, cwd, mode) => this.disk.open(path, cwd, mode);
  read = (path: string): string => this.disk.contentAt(path);
  append = (path: string, text: string): void => this.disk.append(path, text);
  provide = (content: string): string => this.disk.provide(content);
  filled = (text: string): string => this.disk.filled(text);
  variablesIn: Host['variablesIn'] = (text) => this.disk.variablesIn(text);
  globbed: Host['globbed'] = (pattern, paths, cwd) => this.disk.globbed(pattern, paths, cwd);
}
