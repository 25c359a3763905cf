// Answers trapped system calls until the last confined process has gone. It blocks, so it has a thread to itself.

import { messageOf } from '../../../base/errors.js';
import { agentFolders } from '../../../core/places/agents.js';
import { cacheFolders } from '../../../core/places/zones.js';
import { machineFacts } from '../../../state/facts/index.js';
import { POLLIN, poller, receiveDescriptors } from '../kernel/descriptors.js';
import { CHANGING_CALLS, WRITE_FLAGS } from '../kernel/filter.js';
import { type Answer, Listener, type TrappedCall } from '../kernel/seccomp.js';
import { localPort } from '../kernel/sockets.js';
import { errno } from '../kernel/syscall.js';
import { RunPlugins } from '../plugins.js';
import { npmCache } from '../view/tools.js';
import { BadCall, Caller } from './caller.js';
import { fileHandlers } from './files.js';
import type { Handlers, Supervision } from './handlers.js';
import { PathRules } from './path-rules.js';
import { processHandlers } from './processes.js';
import type { Assignment, Message } from './protocol.js';
import { BATCH_MS, Reporter } from './reporter.js';
import { socketHandlers } from './sockets.js';
import { TempFiles } from './temp-files.js';

export function supervise(assignment: Assignment, send: (message: Message) => void): void {
  const { policy, layout, cwd, env, stateDir, ownPaths, checkpointed } = assignment;
  const facts = machineFacts({ startDir: cwd, env, stateDir, ownPaths });
  const rules = new PathRules(layout, policy.filesystem, facts);
  const reporter = new Reporter(send, policy);
  const bulkFolders = [
    ...agentFolders(facts.home, env),
    ...cacheFolders(facts.home, env),
    npmCache(facts),
    ...facts.tempRoots,
  ];

  const [calls, root, proxy, redirects] = receiveDescriptors(assignment.channel);
  if (calls === undefined || root === undefined) return;
  const plugins = new RunPlugins(policy, layout, facts);
  const tempFiles = new TempFiles(stateDir);
  const supervision: Supervision = {
    assignment,
    facts,
    rules,
    reporter,
    plugins,
    tempFiles,
    bulkFolders,
    procfs: `/proc/self/fd/${root}/proc`,
    proxyPort: proxy ? localPort(proxy) : assignment.proxyPort,
    ownSockets: new Set(),
  };
  const handlers = { ...fileHandlers(supervision), ...processHandlers(supervision), ...socketHandlers(supervision) };

  const listener = new Listener(calls);
  const wait = poller(calls, POLLIN, BATCH_MS);
  let hasStarted = false;
  for (let events = wait(); events === 0 || events & POLLIN; events = wait()) {
    const call = events === 0 ? undefined : listener.receive();
    if (call) {
      if (!hasStarted) send({ kind: 'started', pid: call.thread, calls, proxy, redirects });
      hasStarted = true;
      if (Atomics.load(checkpointed, 0) === 0 && mayChangeFiles(call)) {
        send({ kind: 'checkpoint' });
        Atomics.wait(checkpointed, 0, 0);
      }
      const answer = answerTo(call, new Caller(call.thread, root), handlers, reporter);
      if (answer !== undefined) listener.answer(call.id, answer);
    }
    reporter.catchUp();
  }
  reporter.flush();
  tempFiles.save();
  send({ kind: 'ended' });
}

/** It goes by registers alone, since a program could swap a path in its memory once that has been read. */
function mayChangeFiles({ name, integer }: TrappedCall): boolean {
  if (name === 'open' || name === 'openat') return (integer(name === 'open' ? 1 : 2) & WRITE_FLAGS) !== 0;
  return name !== undefined && CHANGING_CALLS.includes(name);
}

function answerTo(call: TrappedCall, caller: Caller, handlers: Handlers, reporter: Reporter): Answer | undefined {
  try {
    const handle = call.name && handlers[call.name];
    return handle ? handle(call, caller) : errno.ENOSYS;
  } catch (error) {
    if (error instanceof BadCall) return reporter.enforced ? error.errno : 'continue';
    reporter.send({ kind: 'fault', message: `could not judge a call to ${call.name}: ${messageOf(error)}` });
    return reporter.enforced ? errno.EACCES : 'continue';
  }
}
