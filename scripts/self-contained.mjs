// An esbuild plugin that lets the library be bundled again, as CommonJS or as a module, and run anywhere.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';

/** What the hook leaves out of its bundle, and loads from disk if it needs it. */
const LOADED_LATE = /(?:createRequire\(import\.meta\.url\)|load)\(.+\) as typeof import\(('.+?')\)/g;

export const selfContained = {
  name: 'self-contained',
  setup(build) {
    // A module has no `require`.
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path }) =>
      isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = globalThis.process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(LOADED_LATE, 'require($1)'),
      loader: 'ts',
    }));
  },
};

/** Nor has it a `__filename`, so it is taken to lie where the program does. */
export const BANNER = `'use strict';const __moduleUrl = process.getBuiltinModule('node:url').pathToFileURL(
  typeof __filename === 'string' ? __filename : (process.argv[1] ?? 'program')).href;`;
