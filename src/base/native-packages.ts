// The packages with compiled code, which no bundle can hold.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { attempt, UserError } from './errors.js';

export function packageRoot(name: string): string {
  const { resolve } = createRequire(import.meta.url);
  const folders = resolve.paths(name)?.map((folder) => join(folder, name));
  // `resolve` is slow, but also knows package managers without node_modules.
  const root = folders?.find(existsSync) ?? attempt(() => resolve(name));
  if (root) return root;
  throw new UserError(
    `Curfew needs the native package ${name}, which a bundle cannot hold. Install it beside this program`,
  );
}

/** A package's wrapper takes ten times as long to find its `addon` as that takes to load. */
export function loadNative<Exports>(root: string, addon: string): Exports {
  try {
    const loaded = { exports: {} };
    process.dlopen(loaded, `${root}/${addon}`);
    return loaded.exports as Exports;
  } catch {
    // Not the usual system, as with musl.
    return createRequire(import.meta.url)(root);
  }
}
