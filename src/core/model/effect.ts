import type { GitAct } from './discard.js';
import type { Push } from './push.js';
import type { Secret } from './secret.js';
import type { Site } from './site.js';
import type { Endpoint, Target } from './target.js';

/** Where code came from, when not from the agent or the project. */
export type CodeOrigin = 'network' | 'decoder' | 'socket';

/** One thing a call would do. Texts are ready to show: unresolved parts appear as they were written. */
export type Act =
  | {
      readonly kind: 'run';
      /** Without its folder: `rm` for `/bin/rm`. */
      readonly program: string;
      readonly args: readonly string[];
      readonly cwd?: string;
      /** Set when the program, or else some argument, is shown as written because its value is not known. */
      readonly unresolved?: 'program' | 'args';
      /** Set when the program was named by its path. */
      readonly file?: Target;
      /** Nothing is piped or redirected into it: it reads the call's own input. */
      readonly ownInput?: boolean;
    }
  | {
      readonly kind: 'read';
      readonly target: Target;
      readonly recursive?: boolean;
      /** Only the files below the target whose names match these globs are read. */
      readonly only?: { readonly names?: readonly string[] };
      /** `content` takes the bytes; `use` hands the file to a program made for it (`ssh -i`); `names` only lists. */
      readonly takes: 'content' | 'use' | 'names';
    }
  | {
      readonly kind: 'write';
      readonly target: Target;
      /** `replace` and `edit` lose the old content; `append` and `create` keep it. */
      readonly how: 'replace' | 'edit' | 'append' | 'create';
      /** The file or folder that is copied or moved here. */
      readonly copyOf?: Target;
      /** It changes an agent's settings only by taking permissions away. */
      readonly tightens?: boolean;
      /** What is written may have the text that stands for a masked secret in it. */
      readonly masked?: boolean;
    }
  | {
      readonly kind: 'delete';
      readonly target: Target;
      readonly recursive: boolean;
      /** The content lives on there; the `write` just before this effect says so too. */
      readonly movedTo?: Target;
      /** `movedTo` is an archive, which holds it all in one file. */
      readonly packed?: boolean;
      /** Only some entries below the target go (`find -delete`, `rsync --delete`); `names` are globs on their names. */
      readonly only?: { readonly names?: readonly string[] };
    }
  | { readonly kind: 'permit'; readonly target: Target; readonly recursive: boolean }
  | GitAct
  | { readonly kind: 'connect'; readonly endpoint: Endpoint }
  | { readonly kind: 'upload'; readonly endpoint: Endpoint; readonly secrets: readonly Secret[] }
  /** Hands text to other people through a service, whose address Curfew may not know. `what` completes "This call …". */
  | { readonly kind: 'share'; readonly what: string; readonly push?: Push }
  | {
      readonly kind: 'destroy';
      readonly category: Destruction;
      /** Completes "This call …": "drops the table users". */
      readonly what: string;
      readonly site?: Site;
      /** Everything that goes, if it can all be named: "table users". */
      readonly resources?: readonly string[];
      /** It is everyday work on a developer's own machine, as a development migration is. */
      readonly usualLocally?: boolean;
      /** Only a method's name says so. */
      readonly guessed?: boolean;
    }
  /** Makes a database, container, branch or the like: "database scratch". */
  | {
      readonly kind: 'make';
      readonly resource: string;
      readonly site: Site;
      /** It is the agent's whether or not the command succeeds. Otherwise only success shows that it was not there. */
      readonly regardless?: boolean;
    }
  /** Changes a service without destroying anything. `what` completes "This call …". */
  | { readonly kind: 'change'; readonly how: ServiceChange; readonly what: string; readonly site?: Site }
  | { readonly kind: 'signal'; readonly broad: boolean; readonly what: string }
  | { readonly kind: 'reveal'; readonly secret: Secret }
  | { readonly kind: 'evaluate'; readonly origin: CodeOrigin; readonly source: string }
  | { readonly kind: 'escalate'; readonly what: string }
  /** Loosens or erases Curfew, or switches hooks off, other than by writing a file. */
  | { readonly kind: 'tamper'; readonly what: string }
  /** Arranges for something to run later, other than by writing a file (`crontab`, `systemctl enable`). */
  | { readonly kind: 'persist'; readonly what: string }
  /** `paced`: it sleeps between one job and the next. */
  | { readonly kind: 'exhaust'; readonly what: string; readonly paced?: boolean }
  /** The call is past Curfew's limits of size or nesting; the effects before this one may be incomplete. */
  | { readonly kind: 'overflow'; readonly what: string }
  | {
      readonly kind: 'unknown';
      readonly what: string;
      readonly mayDestroy: boolean;
      /** The path of a file of shell code that would run, and was not read to its end. */
      readonly unread?: string;
    };

export type Destruction = 'storage' | 'database' | 'infrastructure' | 'mirror' | 'secret' | 'publish' | 'history';

/** `test` is a test run, `expose` makes something public, and `override` sets a protection aside. */
export type ServiceChange = 'deploy' | 'configure' | 'write' | 'test' | 'expose' | 'pay' | 'override';

export interface Provenance {
  /** The commands that lead to the effect, outermost first. */
  readonly via: readonly string[];
  /** It comes from a script file, package script or recipe that was on disk before the call. */
  readonly scripted: boolean;
  /** The other host or container it happens in; paths then say nothing about this machine. */
  readonly remote?: string;
  /** With `remote`: what kind of place that is. */
  readonly machine?: Site;
  /** The ids of what has been made if this step is reached, but perhaps not once the call has ended. */
  readonly justMade?: readonly string[];
}

export type Effect = Act & Provenance;
export type EffectKind = Effect['kind'];
export type EffectOf<Kind extends EffectKind> = Extract<Effect, { kind: Kind }>;
