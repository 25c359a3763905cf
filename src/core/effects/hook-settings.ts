import { profiles } from '../model/agents/index.js';
import type { Facts } from '../model/facts.js';
import { agentSettingKind } from '../places/agents.js';

const CURFEW_HOOK = /curfew[^\n"]{0,200}\/hook\b/i;
const MAX_SETTINGS_BYTES = 1024 * 1024;

interface Change {
  readonly content: string;
  /** The content is the whole of the new file. */
  readonly whole: boolean;
  readonly replaces?: string;
}

export const registersCurfew = (path: string, facts: Facts): boolean =>
  CURFEW_HOOK.test(facts.files.text(path, MAX_SETTINGS_BYTES) ?? '');

/** Whether a change to a file sets an agent's off switch, or takes Curfew's hook out. */
export function switchesHooksOff(path: string, { content, whole, replaces }: Change, facts: Facts): boolean {
  if (path.endsWith('/.env') && profiles.some(({ offInDotenv }) => offInDotenv?.test(content))) return true;
  if (!/\.(json|toml|env|js|bash)$/i.test(path) || agentSettingKind(path, facts) !== 'hooks') return false;
  // Curfew's plugins and scripts are code, which any change can silence.
  if (/\.(js|bash)$/i.test(path)) return registersCurfew(path, facts);
  if (profiles.some(({ offSwitch }) => offSwitch?.test(content))) return true;
  if (CURFEW_HOOK.test(content)) return false;
  return whole ? registersCurfew(path, facts) : CURFEW_HOOK.test(replaces ?? '');
}
