// Installs the pinned agent clients the first time a test needs one.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CLIENTS = resolve(import.meta.dirname, '../clients');

const OLDER = {
  'claude 2.1.100': 'claude-2.1.100/cli.js',
  'claude 2.1.138': 'claude-2.1.138/bin/claude.exe',
  'codex 0.172.0': 'codex-0.172.0/bin/codex.js',
};

const system = `${process.platform}-${process.arch}`;
const OPEN_SOURCE = {
  opencode: `opencode-${system}/bin/opencode`,
  pi: '.bin/pi',
  qwen: '.bin/qwen',
  cline: `@cline/cli-${system}/bin/cline`,
};

/** The path of a client's executable: the current one, or an older `version`. */
export function installedClient(executable, version) {
  if (version) return join(packagesOf('older'), OLDER[`${executable} ${version}`]);
  if (executable in OPEN_SOURCE) return join(packagesOf('open-source'), OPEN_SOURCE[executable]);
  return join(packagesOf('.'), '.bin', executable);
}

function packagesOf(group) {
  const source = join(CLIENTS, group);
  const lock = readFileSync(join(source, 'package-lock.json'));
  const cache = join(CLIENTS, 'node_modules');
  const installed = join(cache, createHash('sha256').update(lock).digest('hex').slice(0, 12));
  if (!existsSync(installed)) install(source, cache, installed);
  return join(installed, 'node_modules');
}

/** Test files run side by side, so each installs apart and the first to finish renames its copy into place. */
function install(source, cache, installed) {
  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(join(cache, 'staging-'));
  try {
    for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(source, file), join(staging, file));
    // An enclosing `npm test` exports its own project's settings.
    const { npm_config_local_prefix, npm_config_prefix, ...env } = process.env;
    execFileSync('npm', ['ci', '--no-audit', '--no-fund', '--ignore-scripts=false'], {
      cwd: staging,
      env,
      stdio: 'pipe',
    });
    renameSync(staging, installed);
  } catch (error) {
    if (!existsSync(installed)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
