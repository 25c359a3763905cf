// The allow and deny lists of a policy, compiled to plain JSON. The matchers are in core/match.

/** One line of a list, as the user wrote it. `origin` is `FILE:LINE` or a variable's name. */
export interface ListEntry {
  readonly text: string;
  readonly origin: string;
}

/** Covers what it names and everything below that. */
export interface PathPattern extends ListEntry {
  /** Absolute: the whole path, or the folder in which the glob starts. */
  readonly base: string;
  /** A shell pattern for each name below the base; `**` is any number of folders. */
  readonly glob?: readonly string[];
  readonly ignoreCase?: boolean;
}

export interface PortRange {
  readonly from: number;
  readonly to: number;
}

export type PortPattern = ListEntry & PortRange;

export interface HostPattern extends ListEntry {
  /** A name in which `*` is a wildcard. Absent for addresses. */
  readonly name?: string;
  /** A CIDR, also for a single address. */
  readonly network?: string;
  readonly ports?: PortRange;
}

export interface CommandPattern extends ListEntry {
  readonly program: string;
  readonly args: readonly string[];
}

/** `file` is the program's path, if it was written with one. `variables` are the `NAME=value` words before it. */
export type GrantedCommand = Omit<CommandPattern, 'origin'> & {
  readonly file?: string;
  readonly variables: readonly string[];
};

/** Lifts one rule, where everything else that it says holds. */
export interface Grant {
  readonly rule: string;
  readonly origin: string;
  readonly command?: GrantedCommand;
  /** The name of the host, context or profile that the command is pointed at. `*` is a wildcard. */
  readonly system?: string;
  readonly host?: HostPattern;
  readonly paths?: readonly PathPattern[];
  readonly tool?: string;
  /** Absolute. */
  readonly project?: string;
}

/** Deny beats allow, and where a list is set everything outside it is refused. */
export interface Lists<Pattern extends ListEntry> {
  readonly deny: readonly Pattern[];
  /** From sources that the user trusts, so `curfew run` may grant what it names. */
  readonly allow?: readonly Pattern[];
  /** Allow lists from sources that can only tighten. Each must hold as well, and none grants anything. */
  readonly narrow: readonly (readonly Pattern[])[];
}

export type Access = 'read' | 'write' | 'execute';

export type Scalar = string | number | boolean | null;

/** `field` is a parameter's name or a dotted path to one. */
export type Condition = { readonly field: string } & (
  | { readonly op: 'equals'; readonly value: Scalar }
  | { readonly op: 'in' | 'not_in'; readonly value: readonly Scalar[] }
  | { readonly op: 'contains' | 'not_contains' | 'matches'; readonly value: string }
  | { readonly op: 'gt' | 'lt'; readonly value: number }
);

export type Parameters = Readonly<Record<string, unknown>>;

/** A rule on a tool's parameters: one of the objects under `rules:`. */
export interface ParameterRule {
  /** A tool's name, in which `*` is a wildcard. */
  readonly action: string;
  /** Without one, the rule always matches. */
  readonly condition?: Condition;
  /** True unless set. A rule that does not block is only recorded. */
  readonly block?: boolean;
  /** What a rule that blocks gives. A denial unless set. */
  readonly verdict?: 'ask' | 'deny';
  readonly reason?: string;
  readonly examples?: { readonly block?: readonly Parameters[]; readonly pass?: readonly Parameters[] };
}
