import { afterAll } from 'vitest';
import { makeWorld } from '../support/world.js';
import { DOTENV } from './values.js';

/** A project that is pushed to a remote, with an ignored `.env`. `committed` is on the remote too. */
export function secretsWorld(files = {}, { committed = {}, keep = false } = {}) {
  const world = makeWorld({ 'project/.gitignore': '.env\ndata/\n', 'project/src/app.js': 'committed\n', ...committed });
  world.git('init', '-q');
  world.git('init', '-q', '--bare', '../remote.git');
  world.git('remote', 'add', 'origin', `${world.home}/remote.git`);
  world.git('add', '-A');
  world.git('commit', '-qm', 'First commit');
  world.git('push', '-qu', 'origin', 'main');
  world.put({ 'project/.env': DOTENV, ...files });
  if (!keep) afterAll(world.remove);
  return world;
}
