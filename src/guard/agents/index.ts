import type { Adapter } from './adapter.js';
import { claude } from './claude/index.js';
import { cline } from './cline/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { cursor } from './cursor/index.js';
import { gemini } from './gemini/index.js';
import { opencode } from './opencode/index.js';
import { pi } from './pi/index.js';
import { qwen } from './qwen/index.js';

export const adapters: readonly Adapter[] = [claude, codex, gemini, copilot, cursor, opencode, pi, qwen, cline];

export const adapterNamed = (name: string): Adapter | undefined => adapters.find((adapter) => adapter.name === name);
