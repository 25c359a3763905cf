// A thread that judges one call at a time, with the same function as the hook's own process.

import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { leaveBudgetToCaller } from '../../guard/hook/budget.js';
import { handleHook } from '../../guard/hook/index.js';
import { closeStore } from '../../state/checkpoints/store.js';
import { Watcher } from '../../state/checkpoints/watcher.js';
import { logPathIn } from '../../state/log/files.js';
import { LogWriter } from '../../state/log/write/writer.js';
import { environmentIn } from './environment.js';
import { replyText } from './protocol.js';
import type { IncomingCall } from './server.js';
import { daemonServices } from './services.js';
import { warmUp } from './warm-up.js';

/** A FIFO takes this much in one piece on any system, so no heartbeat can land inside it. */
const ATOMIC_BYTES = 512;

/** A call that is waiting for this thread goes first. */
const WARM_UP_AFTER_MS = 200;

/** The environment is still text, which is quicker to hand from one thread to another. */
export type Task = IncomingCall & { readonly environmentText: string };

/** Its first message says that it is ready, and each later one is the unsent part of a reply. `null` ends it. */
export function work(): void {
  leaveBudgetToCaller();
  const log = new LogWriter(logPathIn(workerData), { resident: true });
  const watcher = new Watcher(workerData);
  parentPort?.on('message', async (task: Task | null) => {
    if (task) {
      await watcher.catchUp();
      return parentPort?.postMessage(answer(task, log, watcher));
    }
    log.close();
    closeStore();
    process.exit();
  });
  parentPort?.postMessage(undefined);
  setTimeout(warmUp, WARM_UP_AFTER_MS);
}

function answer({ id, message, environmentText, replies }: Task, log: LogWriter, watcher: Watcher): string {
  const { number, agent, event, payload, policyFile, parent } = message;
  const request = {
    id,
    agent,
    event,
    payload,
    configFile: policyFile || undefined,
    watcher,
    caller: Number(parent),
    daemon: daemonServices(Number(parent)),
  };
  const reply = replyText(
    number,
    handleHook({ ...request, env: environmentIn(environmentText), stateDir: workerData }, log),
  );
  if (Buffer.byteLength(reply) > ATOMIC_BYTES) return reply;
  writeSync(replies, reply);
  return '';
}
