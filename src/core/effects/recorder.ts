import { posix } from 'node:path';
import { isWithin } from '../../base/paths.js';
import type { Act, Effect, Secret } from '../model/effect.js';
import { hole, tracedHoles } from '../shell/holes.js';
import { endpointOf } from './targets.js';

/** Where the step being analysed comes from, and where it runs. */
interface RecorderContext {
  readonly via: readonly string[];
  readonly scripted: boolean;
  readonly remote?: string;
  readonly mounts?: Readonly<Record<string, string>>;
  readonly disposable?: boolean;
}

const MAX_QUOTED = 300;

const secretsIn = (text: string): Secret[] =>
  tracedHoles(text).flatMap(({ kind, label }) =>
    kind === 'secret' || kind === 'secret-file' ? [{ name: label, stored: kind === 'secret-file' }] : [],
  );

/** Collects a call's effects in order, each with its provenance. */
export class Recorder {
  readonly effects: Effect[] = [];
  context: RecorderContext = { via: [], scripted: false };

  in<T>(change: Partial<RecorderContext>, body: () => T): T {
    const before = this.context;
    this.context = { ...before, ...change };
    try {
      return body();
    } finally {
      this.context = before;
    }
  }

  within<T>(command: string, body: () => T): T {
    const quoted = command.length > MAX_QUOTED ? `${command.slice(0, MAX_QUOTED)}…` : command;
    return this.in({ via: [...this.context.via, quoted] }, body);
  }

  emit(act: Act): void {
    const { via, scripted, remote, mounts, disposable } = this.context;
    if (remote === undefined) this.effects.push({ ...act, via, scripted });
    else {
      const local = mounts ? throughMounts(act, mounts) : [];
      for (const one of local) this.effects.push({ ...one, via, scripted });
      if (local.length === 0 && !(disposable && losesOnlyCopies(act, mounts)))
        this.effects.push({ ...act, via, scripted, remote });
    }
  }

  display(text: string): void {
    for (const secret of secretsIn(text)) this.emit({ kind: 'reveal', secret });
  }

  connect(address: string): string {
    const endpoint = endpointOf(address);
    this.emit({ kind: 'connect', endpoint });
    return hole(endpoint.host, 'network');
  }

  upload(address: string, payload: string): void {
    this.emit({ kind: 'upload', endpoint: endpointOf(address), secrets: secretsIn(payload) });
  }

  /** Says so if code that is about to run comes from the network or a decoder. */
  evaluate(code: string): boolean {
    const foreign = tracedHoles(code).find(({ kind }) => kind === 'network' || kind === 'decoder');
    if (foreign)
      this.emit({
        kind: 'evaluate',
        origin: foreign.kind === 'network' ? 'network' : 'decoder',
        source: foreign.label,
      });
    return foreign !== undefined;
  }
}

/** In a new container, a target that cannot be resolved matters only if it may be in a mount. */
const losesOnlyCopies = (act: Act, mounts = {}): boolean =>
  (act.kind === 'delete' || (act.kind === 'discard' && act.discarded.what !== 'remote-branches')) &&
  (Object.keys(mounts).length === 0 || (act.kind === 'delete' && act.target.resolved));

/** What an act inside a container does to the folders mounted into it. */
function throughMounts(act: Act, mounts: Readonly<Record<string, string>>): Act[] {
  if (!('target' in act) || !act.target.resolved) return [];
  const { path } = act.target;
  return Object.entries(mounts).flatMap(([inside, outside]): Act[] => {
    const rest = isWithin(path, inside) ? path.slice(inside.length) : undefined;
    if (rest === undefined && !('recursive' in act && act.recursive && isWithin(inside, path))) return [];
    return [{ ...act, target: { resolved: true, path: posix.join(outside, rest ?? '') } }];
  });
}
