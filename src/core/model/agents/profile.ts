// What the rules need to know about an agent, whichever agent is being judged. It is data: nothing here does I/O.
import { basename } from 'node:path';
import type { Environment } from '../../../base/environment.js';

/** Lists are words with spaces between them. */
export interface Profile {
  /** As in `--agent` and the log. */
  readonly name: string;
  readonly executable: string;
  /** Its package's name without the scope, if that is not the executable's. */
  readonly packageName?: string;
  /** The agent's names for the events that come before a tool call. Only these ever fail closed. */
  readonly gates: readonly [string, ...string[]];

  /** In the home folder, and in a project. */
  readonly folder: string;
  /** Takes the place of `folder` in a project. */
  readonly projectFolder?: string;
  /** More folders that it cannot run without writing. */
  dataFolders?(home: string, env: Environment): string[];
  /** Moves the folder, or with `holds` the folder that holds it. */
  readonly variable?: string;
  readonly holds?: boolean;
  /** Entries of the folder that register hooks or can switch them off. */
  readonly hooks: string;
  /** More of those, whose names the user chooses. */
  readonly hooksNamed?: RegExp;
  /** Entries that set permissions, subagents or MCP servers. */
  readonly settings: string;
  /** Of those two kinds, the one that also holds its state: it cannot run without writing that. */
  readonly state?: string;
  /** A file of settings and state that lies in the home folder itself, unless `variable` moves it into the folder. */
  readonly homeFile?: string;
  /** Where it keeps its login, below the home folder. */
  readonly login: string;
  /** When a hook can replace the output of a command, and of its tools that read and search. Absent, it never can. */
  readonly masks?: { readonly commands: 'always' | 'on-success'; readonly tools?: 'always' };
  /** It answers an edit with the lines around it. */
  readonly showsEdits?: boolean;
  /** Variables that hold its login. `settings` is its command line and the user's settings, which may name more. */
  loginVariables(env: Environment, settings: string): string;
  /** Entries of the user's folder that later sessions run or obey, and that the agent itself keeps up to date. */
  readonly runsLater?: string;
  /** Entries of the user's folder that hold shell code for one session only. */
  readonly perSession?: string;
  /** Dotted keys in its settings that launch nothing and widen nothing. */
  readonly preferences?: RegExp;
  /** Dotted keys under which it saves the user's answers to its prompts. */
  readonly savedAnswers?: RegExp;
  /** Entries that are the agent's to write: plans, memory, tasks. */
  readonly notes: string;
  /** Paths of each kind in a project, outside the folder. */
  readonly elsewhere?: { readonly hooks?: string; readonly settings?: string };
  /** Folders of an administrator's settings. */
  readonly managed?: readonly string[];
  /** Text that switches hooks off, in one of the files that can. */
  readonly offSwitch?: RegExp;
  /** The same for `.env` files, if the agent loads them into its own environment. */
  readonly offInDotenv?: RegExp;

  /** Arguments, each with the one after it, that skip its prompts or its sandbox. */
  readonly unguarded?: RegExp;
  /** The flag that adds a folder to a session, and whether it takes one, all the words after it, or a list with commas. */
  readonly addsFolder?: { readonly flag: string; readonly takes: 'one' | 'words' | 'list' };
  /** Arguments that switch its hooks off. */
  readonly unhooked?: RegExp;
  /** Variables besides `variable` that switch its hooks or prompts off. */
  readonly variables?: string;
  /** Subcommands that change its settings, and the file below the home folder that they write. */
  readonly configures?: readonly [RegExp, string];

  /** Its model and sign-in services, and the variable that names another. */
  readonly modelHosts: string;
  readonly modelUrlVariable?: string;
  /** Variables that keep all of its work inside `curfew run`. */
  readonly confinedEnv?: Readonly<Record<string, string>>;
  /** A sandbox of its own, which cannot start inside `curfew run`. */
  readonly ownSandbox?: {
    /** Entries of the folder that can switch it. */
    readonly files: string;
    isOn(commandLine: string, settings: string): boolean;
    readonly offFlag: string;
  };

  /** For an agent whose subagents have no identity: the tool that starts one, and what a report then says. */
  readonly anonymousSubagents?: { readonly tool: string; readonly caveat: string };
}

export function userFolderOf({ folder, variable, holds }: Profile, home: string, env: Environment): string {
  const moved = variable && env[variable]?.replace(/\/+$/, '');
  return moved ? (holds ? `${moved}/${basename(folder)}` : moved) : `${home}/${folder}`;
}

export const projectFolderOf = ({ projectFolder, folder }: Profile): string => projectFolder ?? folder;

/** For an agent that works with any model service: the variables that hold a key to one, and to nothing else. */
export const MODEL_KEYS = `ANTHROPIC_API_KEY OPENAI_API_KEY GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY OPENROUTER_API_KEY
  AZURE_OPENAI_API_KEY AI_GATEWAY_API_KEY AWS_BEARER_TOKEN_BEDROCK CEREBRAS_API_KEY DASHSCOPE_API_KEY DEEPSEEK_API_KEY
  FIREWORKS_API_KEY GROQ_API_KEY MINIMAX_API_KEY MISTRAL_API_KEY MOONSHOT_API_KEY XAI_API_KEY ZAI_API_KEY`;
