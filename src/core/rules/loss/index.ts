import type { Rule } from '../rule.js';
import { deleteOutside, wipeTemp } from './delete-outside.js';
import { deleteRemoteBranch, destroyHistory, gitInternals } from './git.js';
import { unknownTarget } from './unknown-target.js';
import { muchOwnWork, onlyCopy } from './unsaved-work.js';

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
