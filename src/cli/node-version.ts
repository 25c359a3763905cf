import { engines } from '../../package.json';
import { UserError } from '../base/errors.js';

/** npm only warns of an old Node, which gets far enough to install hooks that it then cannot answer. */
export function requireSupportedNode(): void {
  const oldest = engines.node.replace('>=', '');
  const have = process.versions.node;
  const [[major = 0, minor = 0], [leastMajor = 0, leastMinor = 0]] = [partsOf(have), partsOf(oldest)];
  if (major < leastMajor || (major === leastMajor && minor < leastMinor))
    throw new UserError(
      `Curfew needs Node.js ${oldest} or newer, and ${process.execPath} is ${have}. Switch to a newer one.`,
    );
}

const partsOf = (version: string): number[] => version.split('.').map(Number);
