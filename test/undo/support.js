// A project with saved and unsaved work and an agent in it, made anew for each test.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn, gitStateOf, treeOf } from './agent.js';

export const numbered = (count, changes = {}) =>
  Array.from({ length: count }, (_, at) => `${changes[at] ?? `line ${at}`}\n`).join('');

export function workbench({
  committed,
  unsaved,
  policy,
  world = repositoryWorld({ 'app.txt': 'saved\n', ...committed }),
  ...options
} = {}) {
  onTestFinished(world.remove);
  putInProject(world, { 'notes/ideas.md': 'mine\n', ...unsaved });
  if (policy) world.put({ '.curfew/policy.yaml': policy });
  const agent = agentIn(world, options);
  const curfew = (...args) => world.curfew(args);
  return {
    world,
    agent,
    curfew,
    undo: (...args) => curfew('undo', '--yes', ...args),
    listed: () => JSON.parse(curfew('undo', '--list', '--json').stdout),
    put: (files) => putInProject(world, files),
    text: (path) =>
      existsSync(join(world.project, path)) ? readFileSync(join(world.project, path), 'utf8') : undefined,
    state: () => ({ tree: treeOf(world.project), git: gitStateOf(world) }),
    sql(statement) {
      const db = new Database(join(agent.stateDir, 'undo/index.db'));
      try {
        return db.all(statement);
      } finally {
        db.close();
      }
    },
  };
}

export const reverseIn = ({ stdout }) => /To reverse this: curfew undo (\w+)/.exec(stdout)?.[1];
