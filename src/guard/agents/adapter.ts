// What Curfew needs to know about an agent. An adapter translates; it never decides.

import type { Environment } from '../../base/environment.js';
import type { Fields } from '../../base/fields.js';
import type { Profile } from '../../core/model/agents/profile.js';
import type { Call } from '../../core/model/call.js';
import type { Effect } from '../../core/model/effect.js';
import type { JsonObject } from '../../core/model/event.js';
import type { FileFacts } from '../../core/model/files.js';
import type { HookEvent, Reply } from './events.js';
import type { Tools } from './tools.js';

export interface HookOutput {
  readonly stdout: string;
  readonly stderr: string;
  readonly exitCode: number;
}

/** Where an agent runs. */
export interface AgentLocation {
  readonly env: Environment;
  readonly startDir: string;
  readonly files: FileFacts;
}

export interface HookCommand {
  readonly event: string;
  readonly program: string;
  /** The program's path below the home folder, if it lies there. It is where another machine will have it. */
  readonly inHome?: string;
  readonly args: readonly string[];
  readonly timeoutSeconds: number;
  /** The call must not run if the hook crashes, is missing or times out. */
  readonly failClosed: boolean;
}

/** Something that keeps the agent from running Curfew's hooks. */
export interface OffSwitch {
  /** Absent when it is in the environment. */
  readonly file?: string;
  /** Completes "The file …" or "The environment …": "sets disableAllHooks". */
  readonly what: string;
  /** What the user does about it, if that is not simply to remove it. */
  readonly fix?: string;
}

/** Curfew's edit to an agent's hooks, with the settings parsed. */
export interface SettingsChange {
  readonly file: string;
  readonly before: unknown;
  readonly after: unknown;
  readonly files: FileFacts;
  isOwn(handler: unknown): boolean;
}

interface HookSettings {
  /** The user's own file, or the one that holds the gate. */
  file(env: Environment): string;
  offSwitches(where: AgentLocation): readonly OffSwitch[];
  /** Has the installed agent itself say what keeps Curfew's hooks from running. */
  askAgent?(executable: string, where: AgentLocation): Promise<readonly OffSwitch[]>;
  /** What the user should know even when all looks well. */
  readonly caveat?: string;
}

/** For an agent that lists its hooks in a JSON file, as `{"hooks": {"Event": [entry, …]}}`. */
export interface HookList extends HookSettings {
  /** What a new file starts with. */
  readonly blank: JsonObject;
  readonly allowsComments: boolean;
  /** Either a handler, or a group that lists handlers under `hooks`. */
  entry(command: HookCommand): JsonObject;
  /** Where an administrator lists hooks for every user, in the same form. */
  readonly managed?: {
    readonly file: string;
    /** Matches the `what` of the off switches that leave those hooks running, unless they are an administrator's too. */
    readonly outranks?: RegExp;
  };
  /** For an agent that runs only the hooks that it has on record as trusted. */
  readonly trust?: {
    file(settingsFile: string): string;
    /** The record's new text. Throws, giving the cause, if it cannot be edited. */
    rewritten(text: string, change: SettingsChange): string;
  };
}

/** For an agent that runs whatever scripts or plugins it finds in a folder. */
export interface HookFiles extends HookSettings {
  /** Curfew's files in the folder of `file`, by name. Each opens with `WRITTEN_BY_CURFEW` in a comment. */
  sources(commands: readonly HookCommand[]): Readonly<Record<string, string>>;
}

/** What is known of an agent's releases. */
interface Releases {
  /** The first that can be guarded. */
  readonly minimum: string;
  /** For an event that an earlier release must not find in its settings, the first release that may. */
  readonly events?: Readonly<Record<string, string>>;
  /** What falls short, by the release that mends it. Each completes "With this release, …". */
  readonly gaps?: Readonly<Record<string, string>>;
  /** What to say when no copy is found. */
  readonly ifUnknown?: string;
  /** The id of the editor extension that holds a copy of the same version. */
  readonly extension?: string;
  /** Where it keeps a folder of transcripts for each project. */
  transcripts?(env: Environment): string;
}

export interface Adapter {
  readonly profile: Profile;
  readonly name: string;
  readonly title: string;
  readonly gates: Profile['gates'];
  /** The other events to hook. */
  readonly notifications: readonly string[];
  readonly settings: HookList | HookFiles;
  /** Its own tools, by the names that its hooks give them. */
  readonly tools: Tools;
  readonly releases?: Releases;
  /** For an agent that goes on showing the model changes to the files that a call has read: an input that does the same without that. */
  unwatched?(call: Call): Fields | undefined;
  /** The folders that the user's own settings add to every session here. */
  addedFolders?(where: AgentLocation): readonly string[];
  /** Throws if the payload is malformed. Undefined if there is nothing in it for Curfew. */
  translate(event: string, payload: Fields, env: Environment, files: FileFacts): HookEvent | undefined;
  /** `payload` is absent if it could not be read. */
  answer(event: string, reply: Reply, payload?: Fields): HookOutput;
  /** A payload for the first gate, in which the agent is about to run `command`. */
  probe(session: string, cwd: string, command: string): JsonObject;
  /** For an agent that also runs Claude Code's hooks: whether a payload is its own. */
  sent?(payload: Fields): boolean;
  /** The agent that a process with this environment was started by. `marked`: some session of this agent. */
  enclosing?(env: Environment): { readonly session?: string; readonly pid?: number; readonly marked?: boolean };
  /** Whether the user has allowed this part of a call in the agent's own permission rules. */
  allows?(effect: Effect, call: Call, where: AgentLocation): boolean;
}
