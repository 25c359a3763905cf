import { isWithin } from '../../base/paths.js';
import type { Facts } from '../../core/model/facts.js';
import { isScannable, zoneOf } from '../../core/places/zones.js';
import { isCredentialStore } from '../../core/secrets/stores.js';

/** One with the user's own files, rather than programs' settings, credentials, or the project among others. */
export const isOrdinaryFolder = (path: string, facts: Facts): boolean =>
  isScannable(path, facts) &&
  ['outside', 'temp'].includes(zoneOf(path, facts)) &&
  !path.startsWith(`${facts.home}/.`) &&
  !isWithin(path, `${facts.home}/Library`) &&
  !isWithin(path, facts.stateDir) &&
  !isCredentialStore({ resolved: true, path }, facts) &&
  !facts.projectRoots.some((root) => isWithin(root, path));
