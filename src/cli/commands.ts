import { addApprove } from './approve.js';
import { addCheck } from './check/index.js';
import { addCompletion } from './completion.js';
import { addDaemonCommands } from './daemon/index.js';
import { addDoctor } from './doctor.js';
import { addGrants } from './grants.js';
import { addHookCommands } from './hooks.js';
import { addJudge } from './judge.js';
import { addLogCommands } from './log.js';
import type { Groups } from './main.js';
import { addPolicyCommands } from './policy/index.js';
import { addReportCommands } from './report.js';
import { addRun } from './run.js';
import { addScan } from './scan.js';
import { addServe } from './serve.js';
import { addSinkCommands } from './sink/index.js';
import { addUndoCommands } from './undo/index.js';

/** In the order that `--help` lists them. */
export const COMMANDS: Groups = {
  'Guard:': [addHookCommands, addDoctor, addRun, addApprove, addGrants, addUndoCommands],
  'Judge:': [addCheck, addScan, addPolicyCommands],
  'Review:': [addReportCommands, addServe, addJudge],
  'Keep the record:': [addLogCommands, addSinkCommands],
  'Other:': [addDaemonCommands, addCompletion],
};
