import type { Rule } from '../rule.js';
import { deleteOutside, moveToTemp, wipeTemp } from './delete-outside.js';
import { deleteRemoteBranch, destroyHistory, gitInternals } from './git.js';
import { remoteData } from './remote-files.js';
import { unknownTarget } from './unknown-target.js';
import { muchOwnWork, onlyCopy } from './unsaved-work.js';

export const lossRules: readonly Rule[] = [
  onlyCopy,
  muchOwnWork,
  deleteOutside,
  wipeTemp,
  moveToTemp,
  remoteData,
  unknownTarget,
  gitInternals,
  destroyHistory,
  deleteRemoteBranch,
];
