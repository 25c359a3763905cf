import type { Rule } from '../rule.js';
import { changeAgentSettings } from './change-agent-settings.js';
import { changeCurfew } from './change-curfew.js';
import { commitSecret } from './commit-secret.js';
import { credentialStore } from './credential-store.js';
import { forkBomb } from './fork-bomb.js';
import { killBroadly } from './kill-broadly.js';
import { openPrompt } from './open-prompt.js';
import { outsideProject } from './outside-project.js';
import { printSecret } from './print-secret.js';
import { privilegeEscalation } from './privilege-escalation.js';
import { runForeignCode } from './run-foreign-code.js';
import { runsLater } from './runs-later.js';
import { sendSecret } from './send-secret.js';
import { tooComplex } from './too-complex.js';
import { unreadScript } from './unread-script.js';
import { unresolvedCommand } from './unresolved-command.js';
import { wipeSystem } from './wipe-system.js';
import { writeDevice } from './write-device.js';
import { writeSystem } from './write-system.js';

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
  runsLater,
  writeSystem,
  killBroadly,
  outsideProject,
];
