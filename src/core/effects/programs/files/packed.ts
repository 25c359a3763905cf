import { posix } from 'node:path';
import { derived } from '../../../shell/holes.js';
import { matchesPattern } from '../../../shell/patterns.js';
import type { Invocation } from '../../program.js';

/** Secrets sit near the top of a tree, so the search is breadth first and gives up early. */
const MAX_ENTRIES = 2_000;
const NEVER_HOLDS_SECRETS = /^(node_modules|\.git|\.?venv|vendor|target|site-packages|__pycache__|fixtures|testdata)$/;

/** Reads a file or a whole folder, as an archiver does. The stand-in carries the secrets inside it. */
export function packed(call: Invocation, path: string, excluded: readonly string[] = []): string {
  const contents = [call.read(path, { recursive: true })];
  const root = call.target(path);
  const { facts } = call;
  const patterns = excluded.map((pattern) => posix.basename(pattern));
  const folders = root.resolved ? [root.path] : [];
  let seen = 0;
  for (const folder of folders) {
    for (const name of facts.files.list(folder)) {
      if (++seen > MAX_ENTRIES) return derived(path, ...contents);
      if (NEVER_HOLDS_SECRETS.test(name) || patterns.some((pattern) => matchesPattern(pattern, name))) continue;
      const entry = { resolved: true, path: posix.join(folder, name) } as const;
      if (facts.files.kind(entry.path) === 'directory') folders.push(entry.path);
      else contents.push(call.secrets.standIn(entry) ?? '');
    }
  }
  return derived(path, ...contents);
}
