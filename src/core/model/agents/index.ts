import { profile as claude } from './claude.js';
import { profile as codex } from './codex.js';
import { profile as copilot } from './copilot.js';
import { profile as cursor } from './cursor.js';
import { profile as gemini } from './gemini.js';
import type { Profile } from './profile.js';

/** Apart from the adapters, so that the rules can import them without reaching the disk. */
export const profiles: readonly Profile[] = [claude, codex, gemini, copilot, cursor];

/** The agents' files that lie in the home folder itself. */
export const agentHomeFiles = (home: string): string[] =>
  profiles.flatMap(({ homeFile }) => (homeFile ? `${home}/${homeFile}` : []));
