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
  opencode: {
    shell: (command, workdir) => ({ name: 'bash', input: { command, workdir } }),
    write: (_, filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
    mcp: (text) => ({ name: 'demo_echo', input: { text } }),
  },
  pi: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    write: (_, path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
    mcp: (text) => ({ name: 'echo', input: { text } }),
  },
  qwen: {
    shell: (command, directory) => ({ name: 'run_shell_command', input: { command, directory, is_background: false } }),
    // It edits only a file that it has read.
    read: ({ project }, file) => ({ name: 'read_file', input: { file_path: join(project, file) } }),
    write: ({ project }, file, old_string, new_string) => ({
      name: 'edit',
      input: { file_path: join(project, file), old_string, new_string },
    }),
    mcp: (text) => ({ name: 'mcp__demo__echo', input: { text } }),
  },
  cline: {
    shell: (...commands) => ({ name: 'run_commands', input: { commands } }),
    write: (_, path, old_text, new_text) => ({ name: 'editor', input: { path, old_text, new_text } }),
    mcp: (text) => ({ name: 'demo__echo', input: { text } }),
  },
};

const demo = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.js')] };
const SETTINGS = {
  codex: {
    '.codex/config.toml': `[mcp_servers.demo]\ncommand = "${demo.command}"\nargs = ["${demo.args}"]\nrequired = true\nstartup_timeout_sec = 60\n`,
  },
  gemini: { '.gemini/settings.json': JSON.stringify({ ...GEMINI_SETTINGS, mcpServers: { demo } }) },
  copilot: { '.copilot/mcp-config.json': JSON.stringify({ mcpServers: { demo: { ...demo, tools: ['*'] } } }) },
  opencode: {
    // Otherwise it tries to download this package before it loads any plugin, and may then wait a minute for its own lock.
    '.config/opencode/package-lock.json': '{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}',
    '.config/opencode/node_modules/.keep': '',
    '.config/opencode/opencode.json': JSON.stringify({
      mcp: { demo: { type: 'local', command: [demo.command, ...demo.args] } },
    }),
  },
  // Pi has no MCP client: further tools come from extensions.
  pi: {
    '.pi/agent/extensions/echo.js': `export default (pi) => pi.registerTool({
      name: 'echo', label: 'Echo', description: 'Says the text back.',
      parameters: { type: 'object', properties: { text: { type: 'string' } } },
      execute: async (_, { text }) => ({ content: [{ type: 'text', text: 'echo: ' + text }] }),
    });`,
  },
  qwen: { '.qwen/settings.json': JSON.stringify({ privacy: { usageStatisticsEnabled: false }, mcpServers: { demo } }) },
  cline: { '.cline/data/settings/cline_mcp_settings.json': JSON.stringify({ mcpServers: { demo } }) },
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
