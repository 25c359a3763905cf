// Reading, writing and deleting as effects, keeping track of what each file would then hold.

import { posix } from 'node:path';
import type { Facts } from '../model/facts.js';
import type { Target } from '../model/target.js';
import { display } from '../places/names.js';
import { type Budget, MAX_SCRIPT_BYTES } from '../shell/budget.js';
import { fill, hole, isKnown } from '../shell/holes.js';
import type { Variables } from '../shell/world.js';
import { switchesHooksOff } from './hook-settings.js';
import type { Overlay } from './overlay.js';
import type { Details } from './program.js';
import type { Recorder } from './recorder.js';
import type { SecretFlow } from './secret-flow.js';
import { absolute, matchedBelow, targetOf } from './targets.js';
import { onlyTightens } from './tightening.js';

const FIRST_MADE_UP_DESCRIPTOR = 63;

/** Bash opens a connection for these paths. */
const socketAt = (path: string): string | undefined =>
  /^\/dev\/(?:tcp|udp)\/([^/]+)\/([^/]+)$/.exec(path)?.slice(1).join(':');

/** Copying or moving a file onto itself, as under another letter case on a Mac, changes nothing in it. */
const isSame = (one: Target, other: Target | undefined): boolean =>
  one.resolved && other?.resolved === true && one.path === other.path;

export class Disk {
  private readonly globs = new Map<string, string>();
  /** Files whose place is unknown are still the same file when spelled the same. */
  private readonly unplaced = new Map<string, string>();
  private provided = 0;

  constructor(
    readonly files: Overlay,
    readonly secrets: SecretFlow,
    private readonly facts: Facts,
    private readonly recorder: Recorder,
    private readonly budget: Budget,
  ) {}

  target(path: string, cwd: string, follow = true): Target {
    this.budget.spend(0.5 + path.length / 64);
    // These are the command's descriptors. On the disk, the same names lead to Curfew's own.
    if (/^\/dev\/fd\/\d+$/.test(path)) return { resolved: true, path };
    const target = targetOf(path, cwd, this.files, follow);
    const glob = this.globs.get(absolute(path, cwd));
    return glob && target.resolved ? { ...target, glob } : target;
  }

  globbed(pattern: string, paths: readonly string[], cwd: string): void {
    const folder = pattern.slice(0, pattern.lastIndexOf('/') + 1);
    const glob = posix.join(this.files.realPath(absolute(folder || '.', cwd)), pattern.slice(folder.length));
    for (const path of paths) this.globs.set(absolute(path, cwd), glob);
  }

  provide(content: string): string {
    const path = `/dev/fd/${FIRST_MADE_UP_DESCRIPTOR + this.provided++}`;
    this.files.put(path, 'file', content);
    return path;
  }

  read(path: string, cwd: string, details: Details<'read'> = {}): string {
    const socket = socketAt(path);
    if (socket) return this.recorder.connect(socket);
    if (path === '' || path === '/dev/null') return '';
    const target = this.target(path, cwd);
    const matched = matchedBelow(path);
    const reach = matched && { target: this.target(matched.folder, cwd), recursive: true, only: matched.only };
    if (!path.startsWith('/dev/fd/'))
      this.recorder.emit({ kind: 'read', target, takes: 'content', ...details, ...reach });
    return details.takes === 'names' ? hole(path) : this.contentOf(target);
  }

  /** What an earlier step of the call put in a file. */
  written(target: Target): string | undefined {
    return target.resolved ? this.files.written(target.path) : this.unplaced.get(target.text);
  }

  /** A stand-in for what a file holds now. */
  contentOf(target: Target): string {
    const written = this.written(target);
    if (written !== undefined) return written;
    const name = target.resolved ? target.path : target.text;
    const secret = this.secrets.standIn(target);
    if (secret) return secret;
    if (!target.resolved) return hole(name);
    return this.files.tracesBelow(name) || hole(name, 'file');
  }

  variablesIn(text: string): Variables {
    return this.secrets.variablesIn(text, (content) => this.budget.spendOn(content));
  }

  filled(text: string): string {
    return fill(text, ({ kind, label }) => {
      const content = kind === 'file' ? this.files.disk.text(label, MAX_SCRIPT_BYTES) : undefined;
      return content && this.budget.spendOn(content);
    });
  }

  /** `content` is undefined if it is not known. `replaces` is the text that an edit takes out. */
  write(path: string, cwd: string, content?: string, details: Details<'write'> = {}, replaces?: string): void {
    const socket = socketAt(path);
    if (socket) this.recorder.upload(socket, content ?? '');
    if (socket || path === '' || path === '/dev/null') return;
    const target = this.target(path, cwd);
    if (isSame(target, details.copyOf)) return;
    const how = details.how ?? 'replace';
    const isWhole = how === 'replace' || replaces !== undefined;
    const tightens =
      (target.resolved &&
        content !== undefined &&
        isWhole &&
        onlyTightens(target.path, content, replaces, this.files.disk)) ||
      undefined;
    if (!path.startsWith('/dev/fd/')) this.recorder.emit({ kind: 'write', target, ...details, how, tightens });
    if (how === 'create' && content === undefined) return;
    const kept = how === 'replace' || how === 'create' ? '' : this.contentOf(target);
    const copiesFolder = details.copyOf?.resolved && this.files.kind(details.copyOf.path) === 'directory';
    this.store(target, kept + (content ?? hole(path)), copiesFolder);
    if (content !== undefined) this.watchSettings(target, content, how === 'replace', replaces);
  }

  /** Opens a file for a redirection. The path that comes back is the one to `append` to. */
  open(path: string, cwd: string, mode: 'read' | 'replace' | 'append'): string {
    const socket = socketAt(path);
    if (socket) this.recorder.connect(socket);
    else if (mode === 'read') this.read(path, cwd);
    else this.write(path, cwd, '', { how: mode });
    return absolute(path, cwd);
  }

  contentAt(path: string): string {
    const socket = socketAt(path);
    return socket ? hole(socket, 'network') : this.contentOf(this.target(path, '/'));
  }

  append(path: string, text: string): void {
    const socket = socketAt(path);
    if (socket) this.recorder.upload(socket, text);
    else {
      const target = this.target(path, '/');
      const content = this.contentOf(target) + text;
      this.store(target, content);
      this.watchSettings(target, content, true);
    }
  }

  remove(path: string, cwd: string, details: Details<'delete'> = {}): void {
    if (path === '') return;
    const matched = matchedBelow(path);
    const target = this.target(matched?.folder ?? path, cwd, false);
    if (isSame(target, details.movedTo)) return;
    const reach = matched ? { recursive: true, only: matched.only } : {};
    this.recorder.emit({ kind: 'delete', target, recursive: false, ...details, ...reach });
    if (target.resolved && !matched && !details.only) this.files.remove(target.path);
  }

  private store(target: Target, content: string, folder = false): void {
    if (!target.resolved) this.unplaced.set(target.text, content);
    else this.files.put(target.path, folder || this.files.isFolder(target.path) ? 'directory' : 'file', content);
  }

  private watchSettings(target: Target, content: string, whole: boolean, replaces?: string): void {
    if (!target.resolved || this.recorder.context.remote) return;
    const change = { content, whole: whole && isKnown(content) && content !== '', replaces };
    if (switchesHooksOff(target.path, change, this.facts)) {
      this.recorder.emit({ kind: 'tamper', what: `switches hooks off in ${display(target, this.facts)}` });
    }
  }
}
