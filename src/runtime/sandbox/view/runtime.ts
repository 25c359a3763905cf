// What has to be visible for Curfew's launcher and the command to start, whatever the lists say.
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { bundlePath } from '../../../base/bundles.js';
import { runtimeSet } from '../../../core/match/runtime.js';
import type { Facts } from '../../../core/model/facts.js';

/** The packages that are loaded from disk rather than bundled. */
const NATIVE_PACKAGES = ['koffi', '@koromix', '@photostructure', 'node-gyp-build'];

/** The code that Curfew runs, outside the sandbox as well as inside. */
export function curfewCode({ files }: Facts): string[] {
  const launcher = bundlePath('run-launcher.cjs');
  const searched = createRequire(launcher).resolve.paths('koffi') ?? [];
  const packages = searched.flatMap((folder) => NATIVE_PACKAGES.map((name) => join(folder, name)));
  const root = resolve(launcher, '../..');
  return [
    process.execPath,
    // An installed package is taken whole: a node_modules made inside it would be loaded first.
    ...(basename(dirname(root)) === 'node_modules' ? [root] : [dirname(launcher), join(root, 'package.json')]),
    ...packages.filter((path) => files.kind(path)),
  ];
}

/** System programs, Node's own tools, and the command with the package that it comes in. */
export function programs(command: string, cwd: string, { home, env, files }: Facts): string[] {
  const folders = command.includes('/') ? [''] : (env.PATH ?? '').split(':');
  const file = folders.map((folder) => resolve(cwd, folder, command)).find((path) => files.kind(path));
  const packages = file && /^.*?\/node_modules(?=\/)/.exec(files.realPath(file))?.[0];
  const nodeFolder = dirname(process.execPath);
  return [
    ...runtimeSet(home).programs,
    ...['node', 'npm', 'npx', '../lib/node_modules'].map((name) => join(nodeFolder, name)),
    ...[file, packages].filter((path): path is string => Boolean(path)),
  ];
}

/** Git cannot commit without the user's name. */
export const systemFiles = (home: string): string[] => [
  ...runtimeSet(home).systemFiles,
  join(home, '.gitconfig'),
  join(home, '.config/git/config'),
];
