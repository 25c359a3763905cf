import type { Adapter } from './adapter.js';
import { claude } from './claude/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { cursor } from './cursor/index.js';
import { gemini } from './gemini/index.js';

export const adapters: readonly Adapter[] = [claude, codex, gemini, copilot, cursor];

export const adapterNamed = (name: string): Adapter | undefined => adapters.find((adapter) => adapter.name === name);
