// An esbuild plugin that evaluates some modules, and what only they import, when one of their functions is first called.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const EXPORTED_FUNCTION = /(?<=^export function )\w+|(?<=^export const )\w+(?= = \()/gm;

/** `apart` names more such files, each with a bundle of its own to load it from. That suits only pure code. */
export function lazyModules(files, apart = {}) {
  const lazy = new Set([...files, ...Object.keys(apart)].map((file) => resolve(file)));
  const bundles = new Map(Object.entries(apart).map(([file, bundle]) => [resolve(file), bundle]));
  return {
    name: 'lazy-modules',
    setup(build) {
      build.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
        const file = resolve(resolveDir, path.replace(/\.js$/, '.ts'));
        return lazy.has(file) ? { path: file, namespace: 'lazy' } : undefined;
      });
      build.onResolve({ filter: /\.cjs$/, namespace: 'lazy' }, () => ({ external: true }));
      build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
        // Importing anything but a function from such a module then fails the build.
        const names = readFileSync(path, 'utf8').match(EXPORTED_FUNCTION) ?? [];
        const source = JSON.stringify(bundles.get(path) ?? path);
        const stub = (name) => `export const ${name} = (...args) => (loaded ??= require(${source})).${name}(...args);`;
        return { contents: ['let loaded;', ...names.map(stub)].join('\n'), resolveDir: '.' };
      });
    },
  };
}
