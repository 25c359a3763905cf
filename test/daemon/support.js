import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { shimOf } from '../support/daemon.js';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

export const ROOT = resolve(import.meta.dirname, '../..');

/** Only ever sent as text. */
export const DENIED = 'curfew uninstall-hook';

/** A world with hooks installed, removed after the test. Unless `start` is false, its daemon is up. */
export function hookedWorld({ policy, files, start = true, flags = [], env } = {}) {
  const world = makeWorld({ ...(policy && { '.curfew/policy.yaml': JSON.stringify(policy) }), ...files });
  onTestFinished(world.remove);
  world.curfew(['install-hook', '--agent', 'claude', ...flags], { env });
  if (start) world.curfew(['daemon', 'start']);
  return world;
}

/** The options for a world whose policy has one plugin, with this body. */
export const withPlugin = (body) => ({
  policy: { plugins: ['../plugin.mjs'] },
  files: {
    'plugin.mjs': `import fs from 'node:fs';
      import { setTimeout as pause } from 'node:timers/promises';
      export default class { async evaluate(event) { ${body} } }`,
  },
});

export const eventsOf = (world, kind, id) => hookSession(world, { id }).events(kind);

export const editFile = (path, edit) => writeFileSync(path, edit(readFileSync(path, 'utf8')));

export const editShim = (world, edit) => editFile(shimOf(world), edit);

/** Hooks up a copy of the package, with `edits` to its bundles, and starts its daemon. Returns its `dist`. */
export function installCopy(world, edits = {}) {
  const copy = join(world.root, 'agent-curfew');
  for (const part of ['dist', 'package.json']) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  for (const [bundle, edit] of Object.entries(edits)) editFile(join(copy, 'dist', bundle), edit);
  const curfew = (...args) => spawnSync(process.execPath, [join(copy, 'dist/cli.cjs'), ...args], { env: world.env });
  curfew('install-hook', '--agent', 'claude');
  curfew('daemon', 'start');
  return join(copy, 'dist');
}
