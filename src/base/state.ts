import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from './environment.js';

export const homeOf = (env: Environment): string => env.HOME || homedir();

/** Where Curfew keeps the policy, the log, its key and the checkpoints. */
export const stateDirOf = (env: Environment): string => resolve(env.CURFEW_HOME || join(homeOf(env), '.curfew'));
