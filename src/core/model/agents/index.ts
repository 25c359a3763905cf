import type { Environment } from '../../../base/environment.js';
import { profile as claude } from './claude.js';
import { profile as cline } from './cline.js';
import { profile as codex } from './codex.js';
import { profile as copilot } from './copilot.js';
import { profile as cursor } from './cursor.js';
import { profile as gemini } from './gemini.js';
import { profile as opencode } from './opencode.js';
import { profile as pi } from './pi.js';
import type { Profile } from './profile.js';
import { profile as qwen } from './qwen.js';

/** Apart from the adapters, so that the rules can import them without reaching the disk. */
export const profiles: readonly Profile[] = [claude, codex, gemini, copilot, cursor, opencode, pi, qwen, cline];

/** The agents' files that lie in the home folder itself. */
export const agentHomeFiles = (home: string): string[] =>
  profiles.flatMap(({ homeFile }) => (homeFile ? `${home}/${homeFile}` : []));

export const agentDataFolders = (home: string, env: Environment): string[] =>
  profiles.flatMap((agent) => agent.dataFolders?.(home, env) ?? []);
