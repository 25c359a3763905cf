import { posix } from 'node:path';
import { hole, isKnown } from '../holes.js';
import { isOn } from '../options.js';
import { type Endings, inFolder } from '../state.js';
import type { World } from '../world.js';
import { type BuiltinTable, leadingFlags } from './builtin.js';

const STACK = '.folders';

/** A folder that is not there yet may be by then, so the script is followed both ways. */
function changeFolder(folder: string | undefined, world: World, after?: () => void): Endings {
  const before = world.state;
  const from = world.cwd;
  const wanted = folder ?? hole('$OLDPWD');
  const anchored = wanted.startsWith('/') || !isKnown(wanted.charAt(0));
  const joined = anchored ? wanted : `${from}/${wanted}`;
  const to = isKnown(joined) ? posix.resolve(joined) : joined;
  world.assign('OLDPWD', [from]);
  world.state = inFolder(world.state, to);
  after?.();
  const { files } = world.shell.host;
  return { ok: world.state, fail: isKnown(to) && files.kind(files.realPath(to)) === 'directory' ? undefined : before };
}

export const folderBuiltins: BuiltinTable = {
  'cd chdir': (args, world) => {
    const [folder, replacement] = leadingFlags(args).rest;
    // zsh's `cd old new` replaces a part of the current path.
    if (folder && replacement !== undefined && isOn('zsh', world))
      return changeFolder(
        world.cwd.replace(folder, () => replacement),
        world,
      );
    return changeFolder(
      folder === undefined || folder === '-' ? world.lookUp(folder ? 'OLDPWD' : 'HOME')?.[0] : folder,
      world,
    );
  },
  pushd: (args, world) => {
    const stack = [world.cwd, ...(world.lookUp(STACK) ?? [])];
    return changeFolder(leadingFlags(args).rest[0], world, () => world.assign(STACK, stack));
  },
  popd: (_, world) => {
    const [top, ...rest] = world.lookUp(STACK) ?? [];
    return top === undefined ? { fail: world.state } : changeFolder(top, world, () => world.assign(STACK, rest));
  },
  pwd: (_, world) => void world.print(`${world.cwd}\n`),
};
