// Which coding agent a command starts.
import { basename } from 'node:path';
import { profiles } from '../../core/model/agents/index.js';
import type { Profile } from '../../core/model/agents/profile.js';

export type AgentName = Profile['name'];

/** From a program, package or process name: `claude`, `@openai/codex@latest`, `cursor-agent`. */
export const agentCalled = (word: string): AgentName | undefined =>
  profiles.find(({ name, packageName = name }) =>
    new RegExp(String.raw`^(${name}(-(code|cli|agent))?|${packageName})(@.*|\.(js|exe))?$`).test(basename(word)),
  )?.name;

/** The command itself, or what a wrapper such as `npx` or `env` is given. */
export function agentIn([program = '', ...args]: readonly string[]): AgentName | undefined {
  const isWrapper = /^(npx|npm|pnpm|pnpx|yarn|bunx?|node|env|nice|timeout|mise)$/.test(basename(program));
  return [program, ...(isWrapper ? args : [])].map(agentCalled).find(Boolean);
}
