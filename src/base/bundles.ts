import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file in dist/, whether this code runs from there or from its source. */
export const bundlePath = (name: string): string =>
  join(dirname(createRequire(import.meta.url).resolve('agent-curfew/package.json')), 'dist', name);
