import type { Rule } from '../rule.js';
import { deleteOutside } from './delete-outside.js';
import { deleteRemoteBranch } from './delete-remote-branch.js';
import { destroyHistory } from './destroy-history.js';
import { gitInternals } from './git-internals.js';
import { muchOwnWork } from './much-own-work.js';
import { onlyCopy } from './only-copy.js';
import { unknownTarget } from './unknown-target.js';
import { wipeTemp } from './wipe-temp.js';

export const lossRules: readonly Rule[] = [
  onlyCopy,
  muchOwnWork,
  deleteOutside,
  wipeTemp,
  unknownTarget,
  gitInternals,
  destroyHistory,
  deleteRemoteBranch,
];
