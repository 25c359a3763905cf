// An esbuild plugin that evaluates some modules, and what only they import, when one of their functions is first called.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const EXPORTED_FUNCTION = /(?<=^export function )\w+|(?<=^export const )\w+(?= = \()/gm;

export function lazyModules(files) {
  const lazy = new Set(files.map((file) => resolve(file)));
  return {
    name: 'lazy-modules',
    setup(build) {
      build.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
        const file = resolve(resolveDir, path.replace(/\.js$/, '.ts'));
        return lazy.has(file) ? { path: file, namespace: 'lazy' } : undefined;
      });
      build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
        // Importing anything but a function from such a module then fails the build.
        const names = readFileSync(path, 'utf8').match(EXPORTED_FUNCTION) ?? [];
        const stub = (name) => `export const ${name} = (...args) => require(${JSON.stringify(path)}).${name}(...args);`;
        return { contents: names.map(stub).join('\n'), resolveDir: '.' };
      });
    },
  };
}
