import { profiles } from './agents/index.js';
import type { Detector, Severity, Verdict } from './decision.js';
import type {
  Access,
  CommandPattern,
  Grant,
  HostPattern,
  ListEntry,
  Lists,
  ParameterRule,
  PathPattern,
  PortPattern,
} from './restrictions.js';
import { words } from './tables.js';

/** Secrets are never in a policy: each `…Env` is the name of the variable that holds one. */
export type SinkConfig = { readonly name: string } & (
  | { readonly type: 'file'; readonly path: string }
  | { readonly type: 'http'; readonly url: string; readonly tokenEnv: string }
  | { readonly type: 'otlp'; readonly url: string; readonly headersEnv: string }
  | { readonly type: 'postgres'; readonly url: string; readonly passwordEnv: string; readonly machine?: string }
  | { readonly type: 'slack' | 'webhook'; readonly urlEnv: string; readonly maxPerHour: number }
);

export interface Resources {
  /** 100 is one core. */
  readonly maxCpuPercent?: number;
  readonly maxMemoryMb?: number;
  readonly maxDiskGb?: number;
  readonly maxProcesses?: number;
}

export interface UndoCaps {
  readonly maxCallMb: number;
  readonly maxTotalMb: number;
  readonly maxAgeDays: number;
}

const TOOL_CREDENTIALS = words('ssh-agent ssh-keys git gh gpg npm pypi cargo aws gcloud azure kube docker');

/** What `run.credentials` can name: a tool's, or an agent's login. */
export const CREDENTIALS: readonly Credential[] = [...TOOL_CREDENTIALS, ...profiles.map(({ name }) => name)];

export type Credential = string;

/** What only `curfew run` looks at. Paths are absolute. */
export interface RunSettings {
  readonly credentials: readonly Credential[];
  readonly sockets: readonly string[];
  /** Ports inside that the user's browser can reach. */
  readonly exposePorts: readonly number[];
  /** Writable as the project is, without making an allow list. */
  readonly writable: readonly string[];
  /** Visible, though they lie in the home folder. */
  readonly readable: readonly string[];
  /** The names of secret variables that are passed in. */
  readonly env: readonly string[];
  /** Unset, reads are trapped only where a denial needs it. */
  readonly logReads?: boolean;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error' | 'silent';

/** The effective policy: every layer merged, as plain JSON. */
export interface Policy {
  readonly mode: 'enforce' | 'observe';
  /** What an `ask` becomes where prompts are being skipped. */
  readonly unattended: 'refuse' | 'prompt';
  readonly filesystem: Readonly<Record<Access, Lists<PathPattern>>>;
  readonly hosts: Lists<HostPattern>;
  readonly ports: Lists<PortPattern>;
  readonly commands: Lists<CommandPattern>;
  readonly askCommands: readonly CommandPattern[];
  /** Names, in which `*` is a wildcard. */
  readonly protectedBranches: readonly ListEntry[];
  /** Only from sources that the user trusts. */
  readonly grants: readonly Grant[];
  /** What a team's policy lets nobody loosen: `mode`, `grants`, `overrides.ID`, `grants.ID` and so on. */
  readonly locked: readonly string[];
  readonly desktopNotifications: boolean;
  readonly rules: readonly (ParameterRule & { readonly origin: string })[];
  /** A built-in rule's id, and the verdict it gives instead of its own. */
  readonly overrides: Readonly<Record<string, Verdict>>;
  /** The overrides of sources that can only tighten: the rule's verdict is at least this. */
  readonly floors: Readonly<Record<string, Verdict>>;
  readonly detectors: Readonly<Partial<Record<Detector, { readonly enabled?: boolean; readonly severity?: Severity }>>>;
  /** A search that shares less than this part of its words with the brief is `off_task`. */
  readonly offTaskOverlap: number;
  /** Absolute folders that count as the project does. */
  readonly scope: readonly string[];
  /** Paths that are guarded as credential stores are. */
  readonly sensitive: readonly PathPattern[];
  /** Absolute paths of modules. */
  readonly plugins: readonly string[];
  /** Under `curfew run`: folders that the confined program can write, from which a plugin must load nothing more. */
  readonly taintedFolders?: readonly string[];
  readonly resources: Resources;
  readonly run: RunSettings;
  readonly undo: UndoCaps;
  readonly sinks: readonly SinkConfig[];
  readonly logLevel: LogLevel;
  /** Why a part of the policy is missing, with no earlier version to stand in. Every call then asks. */
  readonly incomplete?: string;
}

const open = { deny: [], narrow: [] };

export const defaultPolicy: Policy = {
  mode: 'enforce',
  unattended: 'refuse',
  filesystem: { read: open, write: open, execute: open },
  hosts: open,
  ports: open,
  commands: open,
  askCommands: [],
  protectedBranches: [],
  grants: [],
  locked: [],
  desktopNotifications: true,
  rules: [],
  overrides: {},
  floors: {},
  detectors: {},
  offTaskOverlap: 0.15,
  scope: [],
  sensitive: [],
  plugins: [],
  resources: {},
  run: { credentials: [], sockets: [], exposePorts: [], writable: [], readable: [], env: [] },
  undo: { maxCallMb: 256, maxTotalMb: 1024, maxAgeDays: 30 },
  sinks: [],
  logLevel: 'info',
};
