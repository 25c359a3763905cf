// Starts a daemon without waiting for it. The hook loads this, so it stays small.
import { closeSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs';
import { bundlePath } from '../../base/bundles.js';
import { attempt } from '../../base/errors.js';
import { daemonFile, daemonFolderIn } from '../../state/installation/daemon-files.js';
import { readInstallation } from '../../state/installation/record.js';

/** Hooks that race, or a daemon that cannot start, cause no more than one attempt in this time. */
const RETRY_MS = 2000;

/** Otherwise glibc gives each thread a heap of its own, and none gives memory back. */
const ONE_HEAP = { MALLOC_ARENA_MAX: '1' };

/** Almost nothing outlives a call, so a heap that grew with the traffic would only hold garbage. */
const SMALL_HEAP = ['--max-semi-space-size=2', '--heap-growing-percent=30'];

/** Calls are too few and too varied for V8 to find most functions worth compiling, so it is told to compile them all. */
const EAGER_COMPILING = ['--always-sparkplug', '--no-lazy-feedback-allocation'];

/** Whether hooks are installed that use the daemon. */
export function isWanted(stateDir: string): boolean {
  const installation = attempt(() => readInstallation(stateDir));
  return Boolean(installation?.daemon && (installation.managed || installation.registrations.length > 0));
}

export function launch(stateDir: string, args: readonly string[] = []): void {
  mkdirSync(daemonFolderIn(stateDir), { recursive: true, mode: 0o700 });
  writeFileSync(daemonFile(stateDir, 'starting'), '');
  const errors = openSync(daemonFile(stateDir, 'errors'), 'w', 0o600);
  const daemon = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...SMALL_HEAP, ...EAGER_COMPILING, bundlePath('daemon.cjs'), stateDir, ...args], {
      cwd: '/',
      // It serves every project, so it takes from this one only what Node and the log's gap marker need.
      env: { ...ONE_HEAP, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, TMPDIR: process.env.TMPDIR },
      detached: true,
      stdio: ['pipe', 'ignore', errors],
    })
    .on('error', () => {});
  daemon.stdin?.on('error', () => {}).end(JSON.stringify(process.env));
  daemon.unref();
  closeSync(errors);
}

/** For a hook that no daemon answered. The daemon only saves time, so trouble here is left for `doctor` to show. */
export function launchIfWanted(stateDir: string): void {
  attempt(() => {
    const lastTry = statSync(daemonFile(stateDir, 'starting'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - lastTry) > RETRY_MS && isWanted(stateDir)) launch(stateDir);
  });
}
