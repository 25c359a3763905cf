import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = dirname(fileURLToPath(import.meta.url));

/** Undefined where this code runs from its source, or as part of someone else's bundle. */
export const RUNNING_BUNDLES = existsSync(`${HERE}/hook.cjs`) ? HERE : undefined;

const installedBundles = (): string =>
  join(dirname(createRequire(import.meta.url).resolve('agent-curfew/package.json')), 'dist');

/** A file in dist/. */
export const bundlePath = (name: string): string => join(RUNNING_BUNDLES ?? installedBundles(), name);
