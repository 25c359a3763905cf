/** What a tool call asks for, in terms that every agent shares. Paths may be relative to the call's folder. */
export type Action =
  | {
      readonly kind: 'shell';
      readonly command: string;
      /** Set for an agent that does not use the user's shell. */
      readonly shell?: string;
      /** The agent can go on to type into the command without any hook being told. */
      readonly unseenInput?: boolean;
    }
  /** A program that is being started, as `curfew run` sees it. */
  | { readonly kind: 'exec'; readonly argv: readonly string[] }
  | { readonly kind: 'read'; readonly path: string }
  | { readonly kind: 'list'; readonly path: string; readonly pattern?: string }
  | {
      readonly kind: 'search';
      readonly path: string;
      readonly pattern: string;
      /** Only files whose name matches this glob are searched. */
      readonly include?: string;
      readonly showsContent: boolean;
      /** It also shows lines around those that match. */
      readonly showsContext?: boolean;
    }
  | {
      readonly kind: 'write';
      readonly path: string;
      readonly how: 'replace' | 'edit';
      /** The new text, and for an edit the text it takes the place of. */
      readonly content?: string;
      readonly replaces?: string;
    }
  /** With `worktree`, what goes is the git work tree around the call's folder; if `forced`, its changes and branch too. */
  | { readonly kind: 'delete'; readonly path: string; readonly worktree?: 'clean' | 'forced' }
  | { readonly kind: 'upload'; readonly path: string; readonly to: string }
  | { readonly kind: 'move'; readonly from: string; readonly to: string }
  | { readonly kind: 'fetch'; readonly url: string }
  | { readonly kind: 'mcp'; readonly server: string; readonly name: string }
  /** Code in a language that Curfew does not analyse, such as PowerShell. */
  | { readonly kind: 'opaque'; readonly language: string };

/** The tools that a subagent's definition grants or withholds. */
export interface ToolLimits {
  readonly agentType: string;
  readonly allowed?: readonly string[];
  readonly disallowed?: readonly string[];
}

/** One tool call, in a form that no longer depends on the agent. */
export interface Call {
  /** The tool's name and arguments as the agent sent them, for users' parameter rules and the log. */
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** Absolute. */
  readonly cwd: string;
  readonly actions: readonly Action[];
  readonly toolLimits?: ToolLimits;
  /** When the agent lets secrets in the call's output be masked. Absent where no model reads it. */
  readonly masking?: 'always' | 'on-success' | 'never';
  /** The agent answers an edit with the lines around it. */
  readonly showsEdits?: boolean;
}
