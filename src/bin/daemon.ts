// Started by a hook or by `curfew daemon start`, with the state folder and, optionally, the seconds it may stay idle.
// The starter's environment comes on standard input, where it configures nothing.
import { readFileSync } from 'node:fs';
import type { Environment } from '../base/environment.js';
import { fieldsIn } from '../base/fields.js';
import { runDaemon } from '../runtime/daemon/daemon.js';

const IDLE_SECONDS = 1800;
const [stateDir = '', idleSeconds = IDLE_SECONDS] = process.argv.slice(2);
const offered = fieldsIn(readFileSync(0, 'utf8')) ?? {};
runDaemon({ stateDir, dist: __dirname, idleSeconds: Number(idleSeconds), offered: offered as Environment });
