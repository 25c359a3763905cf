// Which coding agent a command starts, and what it needs to know about running confined.
import { basename, join } from 'node:path';
import { profiles } from '../../core/model/agents/index.js';
import type { Profile } from '../../core/model/agents/profile.js';
import type { Facts } from '../../core/model/facts.js';
import { agentFolders } from '../../core/places/agents.js';

const MAX_SETTINGS_BYTES = 1024 * 1024;

const NAMES = profiles.map(({ name }) => name);
export type AgentName = Profile['name'];

/** From a program, package or process name: `claude`, `@openai/codex@latest`, `cursor-agent`. */
export const agentCalled = (word: string): AgentName | undefined =>
  NAMES.find((name) => new RegExp(String.raw`^${name}(-(code|cli|agent))?(@.*|\.(js|exe))?$`).test(basename(word)));

/** The command itself, or what a wrapper such as `npx` or `env` is given. */
export function agentIn([program = '', ...args]: readonly string[]): AgentName | undefined {
  const isWrapper = /^(npx|npm|pnpm|pnpx|yarn|bunx?|node|env|nice|timeout|mise)$/.test(basename(program));
  return [program, ...(isWrapper ? args : [])].map(agentCalled).find(Boolean);
}

export const folderOf = (agent: AgentName, { home, env }: Facts): string =>
  agentFolders(home, env)[NAMES.indexOf(agent)] ?? home;

/** A sandbox cannot be made inside this one. Returns what to tell the user, if the agent is about to try. */
export function ownSandboxWarning(agent: AgentName, argv: readonly string[], facts: Facts): string | undefined {
  const line = argv.join(' ');
  const settings = (...names: string[]): string =>
    [folderOf(agent, facts), ...facts.projectRoots.slice(0, 1).map((root) => join(root, `.${agent}`))]
      .flatMap((folder) => names.map((name) => facts.files.text(join(folder, name), MAX_SETTINGS_BYTES) ?? ''))
      .join('\n');
  const switches: Partial<Record<AgentName, () => string | false>> = {
    claude: () =>
      /"sandbox"\s*:\s*\{[\s\S]*?"enabled"\s*:\s*true/.test(settings('settings.json', 'settings.local.json')) &&
      !/"enabled"\s*:\s*false/.test(line) &&
      `--settings '{"sandbox":{"enabled":false}}'`,
    codex: () =>
      !/danger-full-access|--dangerously-bypass-approvals-and-sandbox|--yolo/.test(line) &&
      !/^sandbox_mode\s*=\s*.danger-full-access/m.test(settings('config.toml')) &&
      '--sandbox danger-full-access',
    gemini: () =>
      (/ (-s|--sandbox)( |$)/.test(line) || /"sandbox"\s*:\s*(true|")/.test(settings('settings.json'))) &&
      !line.includes('--no-sandbox') &&
      '--no-sandbox',
    cursor: () => !/--sandbox[ =]disabled/.test(line) && '--sandbox disabled',
  };
  const flag = switches[agent]?.();
  return flag
    ? `${agent}'s own sandbox cannot start inside Curfew's, so its commands would fail. Add ${flag}`
    : undefined;
}
