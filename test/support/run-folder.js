// A folder for what the test files of one run share. They find it with `inject('runFolder')`.
import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setup(project) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'curfew-run-')));
  // Some tests run as another user.
  chmodSync(folder, 0o755);
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
