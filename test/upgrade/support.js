import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { releasedWorld } from '../support/released.js';
import { hookSession } from '../support/session.js';

/** A machine on which 0.1.0 was used and then upgraded in place. It is removed after the test. */
export function upgradedWorld() {
  const world = releasedWorld();
  onTestFinished(world.remove);
  return {
    ...world,
    /** A session that goes through the hook that 0.1.0 installed. */
    session: (options) => hookSession(world, { id: 'after-upgrade', installed: true, ...options }),
    json: (args) => JSON.parse(world.curfew([...args, '--json']).stdout),
    read: (path) => readFileSync(join(world.home, path), 'utf8'),
  };
}
