// Each client's own spelling of the same calls, and a home folder in which it is set up and guarded.
import { join } from 'node:path';
import { expect } from 'vitest';
import { adapterNamed } from '../../../src/guard/agents/index.ts';
import { makeWorld } from '../../support/world.js';
import { GEMINI_SETTINGS } from './clients.js';

export const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');

export const TOOLS = {
  codex: {
    shell: (cmd, workdir) => ({ name: 'exec_command', input: { cmd, workdir } }),
    write: (_, file, from, to) => ({
      name: 'apply_patch',
      input: patch(`*** Update File: ${file}`, '@@', `-${from}`, `+${to}`),
    }),
    mcp: (text) => ({ name: 'exec', input: `text(await tools.mcp__demo__echo(${JSON.stringify({ text })}))` }),
  },
  gemini: {
    shell: (command, dir_path) => ({ name: 'run_shell_command', input: { command, dir_path } }),
    write: (_, file_path, old_string, new_string) => ({
      name: 'replace',
      input: { file_path, instruction: 'Change it.', old_string, new_string },
    }),
    mcp: (text) => ({ name: 'mcp_demo_echo', input: { text } }),
  },
  copilot: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Scripted step' } }),
    write: ({ project }, file, old_str, new_str) => ({
      name: 'edit',
      input: { path: join(project, file), old_str, new_str },
    }),
    mcp: (text) => ({ name: 'demo-echo', input: { text } }),
  },
};

const demo = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.js')] };
const SETTINGS = {
  codex: {
    '.codex/config.toml': `[mcp_servers.demo]\ncommand = "${demo.command}"\nargs = ["${demo.args}"]\nrequired = true\nstartup_timeout_sec = 60\n`,
  },
  gemini: { '.gemini/settings.json': JSON.stringify({ ...GEMINI_SETTINGS, mcpServers: { demo } }) },
  copilot: { '.copilot/mcp-config.json': JSON.stringify({ mcpServers: { demo: { ...demo, tools: ['*'] } } }) },
};

export function guardedWorld(agent, files) {
  const world = makeWorld({ ...SETTINGS[agent], ...files });
  expect(world.curfew(['install-hook', '--agent', agent]).status).toBe(0);
  return {
    ...world,
    hooksFile: adapterNamed(agent).settings.file(world.env),
    /** Of the latest session. */
    report: () => JSON.parse(world.curfew(['report', '--format', 'json']).stdout),
  };
}
