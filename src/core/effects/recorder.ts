import { posix } from 'node:path';
import { isThisMachine } from '../../base/addresses.js';
import { isWithin } from '../../base/paths.js';
import type { Act, Effect } from '../model/effect.js';
import type { Secret } from '../model/secret.js';
import { atSite, isOnThisMachine, type Site, saysProduction, saysTest, seenFrom } from '../model/site.js';
import type { Endpoint } from '../model/target.js';
import { hole, isKnown, tracedHoles } from '../shell/holes.js';
import type { SecretFlow } from './secret-flow.js';
import { endpointOf } from './targets.js';

/** Where the step being analysed comes from, and where it runs. */
interface RecorderContext {
  readonly via: readonly string[];
  readonly scripted: boolean;
  readonly remote?: string;
  readonly mounts?: Readonly<Record<string, string>>;
  readonly disposable?: boolean;
  readonly machine?: Site;
}

const MAX_QUOTED = 300;
const MAX_JUST_MADE = 100;

/** Collects a call's effects in order, each with its provenance. */
export class Recorder {
  readonly effects: Effect[] = [];
  context: RecorderContext = { via: [], scripted: false };
  /** Something leaves the machine whose text is not all known, so it may come from a file. */
  sendsUnknownText = false;
  /** How many of the effects make something only if their command succeeds. */
  attempts = 0;

  constructor(private readonly secrets: () => SecretFlow) {}

  in<T>(change: Partial<RecorderContext>, body: () => T): T {
    const before = this.context;
    const machine = change.remote === undefined ? before.machine : machineOf(change.remote, change, before.machine);
    this.context = { ...before, ...change, machine };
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
    const { via, scripted, remote, mounts, disposable, machine } = this.context;
    if (act.kind === 'make' && !act.regardless) this.attempts++;
    if (remote === undefined) this.effects.push({ ...act, via, scripted });
    else {
      const local = mounts ? throughMounts(act, mounts) : [];
      for (const one of local) this.effects.push({ ...one, via, scripted });
      if (local.length === 0 && !(disposable && losesOnlyCopies(act, mounts)))
        this.effects.push({ ...onMachine(act, machine), via, scripted, remote, machine });
    }
  }

  /**
   * The call goes on whether or not the attempts from number `first` on succeeded. A `createdb` that failed found a
   * database of the user's, so what they make counts only for the steps so far.
   */
  mayHaveFailed(first: number): void {
    if (this.attempts <= first) return;
    const isAttempt = (effect: Effect | undefined) => effect?.kind === 'make' && !effect.regardless;
    let start = this.effects.length;
    while (this.attempts > first && start > 0) if (isAttempt(this.effects[--start])) this.attempts--;
    let made: readonly string[] = [];
    for (const effect of this.effects.splice(start)) {
      if (effect.kind === 'make' && isAttempt(effect))
        made = [...made, atSite(effect.resource, effect.site)].slice(-MAX_JUST_MADE);
      else if (effect.kind === 'run') this.effects.push(effect);
      else this.effects.push({ ...effect, justMade: [...made, ...(effect.justMade ?? [])].slice(-MAX_JUST_MADE) });
    }
  }

  display(text: string): void {
    for (const secret of isKnown(text) ? [] : this.secrets().shownBy(text)) this.emit({ kind: 'reveal', secret });
  }

  connect(address: string): string {
    const endpoint = endpointOf(address);
    this.emit({ kind: 'connect', endpoint });
    return hole(endpoint.host, 'network');
  }

  upload(address: string, payload: string): void {
    const endpoint = endpointOf(address);
    this.emit({ kind: 'upload', endpoint, secrets: this.leaving(endpoint, payload) });
  }

  /** An upload that is worth noting only if a secret is in it. `to` is an address, or the name of a service. */
  disclose(to: string, payload: string): void {
    const endpoint = /[.:]|^$/.test(to) || !isKnown(to) ? endpointOf(to) : { host: to, resolved: false };
    const secrets = this.leaving(endpoint, payload);
    if (secrets.length > 0) this.emit({ kind: 'upload', endpoint, secrets });
  }

  private leaving({ host, resolved }: Endpoint, payload: string): Secret[] {
    if (resolved && isThisMachine(host))
      return this.secrets()
        .shownBy(payload)
        .filter(({ stored, holds }) => stored && !holds);
    this.sendsUnknownText ||= !isKnown(payload);
    return this.secrets().sentBy(payload);
  }

  /** Says so if code that is about to run comes from the network or a decoder. */
  evaluate(code: string): boolean {
    const foreign = tracedHoles(code).filter(({ kind }) => kind === 'network' || kind === 'decoder');
    for (const { kind, label } of foreign)
      this.emit({ kind: 'evaluate', origin: kind === 'network' ? 'network' : 'decoder', source: label });
    return foreign.length > 0;
  }
}

/** Only a container on the machine that starts it comes with `mounts`. */
function machineOf(remote: string, { mounts }: Partial<RecorderContext>, outer: Site | undefined): Site {
  const site = mounts ? containerSite(remote) : hostSite(remote.replace(/^\w+:\/\/|[^ ]*@/g, ''));
  if (!outer) return site;
  if (!mounts) return seenFrom(outer, site);
  const kind = isOnThisMachine(outer) ? site.kind : saysProduction(remote) ? 'production' : outer.kind;
  return { kind, name: atSite(remote, outer), holder: atSite(`container ${remote}`, outer) };
}

const containerSite = (name: string): Site => ({
  kind: saysProduction(name) ? 'production' : saysTest(name) ? 'test' : 'local',
  name,
  holder: name.startsWith('volume ') ? name : `container ${name}`,
});

const hostSite = (name: string): Site => ({ kind: saysProduction(name) ? 'production' : 'elsewhere', name });

const onMachine = (act: Act, machine: Site | undefined): Act =>
  machine && 'site' in act && act.site ? { ...act, site: seenFrom(machine, act.site) } : act;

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
