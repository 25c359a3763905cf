import { parentPort } from 'node:worker_threads';
import { supervise } from '../runtime/sandbox/supervisor/supervise.js';

parentPort?.once('message', (assignment) => supervise(assignment, (message) => parentPort?.postMessage(message)));
