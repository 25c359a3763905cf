// Asks through the user's Claude Code, for those who have a login and no API key.
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as v from 'valibot';
import type { Environment } from '../../base/environment.js';
import { codeOf, messageOf, UserError } from '../../base/errors.js';
import { BadReply, INSTRUCTIONS, type Model } from './question.js';

const TIMEOUT_MS = 300_000;

/** No tools, MCP servers, skills, hooks or CLAUDE.md, and no transcript: the model can do nothing but answer. */
const ANSWER_ONLY = ['--tools', '', '--strict-mcp-config', '--safe-mode', '--no-session-persistence'];

const Result = v.pipe(v.string(), v.parseJson(), v.object({ is_error: v.boolean(), result: v.string() }));

interface Exit {
  readonly stdout?: string;
  readonly stderr?: string;
  readonly killed?: boolean;
}

export const claudeCodeModel =
  (model: string, env: Environment): Model =>
  async (prompt) => {
    // An empty folder, so that no project's settings apply.
    const cwd = await mkdtemp(join(tmpdir(), 'curfew-judge-'));
    const args = [
      '--print',
      '--model',
      model,
      '--system-prompt',
      INSTRUCTIONS,
      '--output-format',
      'json',
      ...ANSWER_ONLY,
    ];
    const running = promisify(execFile)('claude', args, { cwd, env, timeout: TIMEOUT_MS });
    // If it exits without reading, its own message says more than the broken pipe.
    running.child.stdin?.on('error', () => {}).end(prompt);
    const { stdout } = await running.catch(explain).finally(() => rm(cwd, { recursive: true, force: true }));
    const parsed = v.safeParse(Result, stdout);
    if (!parsed.success) throw new BadReply("Claude Code's output cannot be read");
    return parsed.output.is_error ? explain({ stdout }) : parsed.output.result;
  };

function explain(exit: Exit): never {
  if (codeOf(exit) === 'ENOENT') {
    throw new UserError(
      '`claude` is not on the PATH. Install Claude Code, or set ANTHROPIC_API_KEY and leave out --via-claude-code.',
    );
  }
  if (exit.killed) throw new UserError(`Claude Code gave no answer within ${TIMEOUT_MS / 60_000} minutes.`, 1);
  const parsed = v.safeParse(Result, exit.stdout);
  const said = parsed.success
    ? parsed.output.result
    : exit.stderr?.trim() || `exit code ${codeOf(exit) ?? messageOf(exit)}`;
  throw new UserError(`Claude Code failed: ${said.slice(0, 300)}`, 1);
}
