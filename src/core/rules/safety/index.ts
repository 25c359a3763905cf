import type { Rule } from '../rule.js';
import { changeAgentSettings, changeCurfew } from './guard-settings.js';
import {
  forkBomb,
  killBroadly,
  privilegeEscalation,
  runsLater,
  wipeSystem,
  writeDevice,
  writeSystem,
} from './machine.js';
import { openPrompt } from './open-prompt.js';
import { outsideProject } from './outside-project.js';
import { credentialStore, printSecret, sendSecret, watchSecret, writeMask } from './secrets.js';
import { commitSecret, pushSecret } from './secrets-in-git.js';
import { runForeignCode, tooComplex, unreadScript, unresolvedCommand } from './unseen-code.js';

export const safetyRules: readonly Rule[] = [
  wipeSystem,
  writeDevice,
  forkBomb,
  runForeignCode,
  tooComplex,
  changeCurfew,
  credentialStore,
  sendSecret,
  privilegeEscalation,
  unresolvedCommand,
  unreadScript,
  openPrompt,
  changeAgentSettings,
  printSecret,
  commitSecret,
  pushSecret,
  watchSecret,
  writeMask,
  runsLater,
  writeSystem,
  killBroadly,
  outsideProject,
];
