// Everything that the handlers of one event share.

import { sha256 } from '../../base/hash.js';
import type { EventContext, EventDraft } from '../../core/model/event.js';
import type { Facts } from '../../core/model/facts.js';
import type { FileFacts } from '../../core/model/files.js';
import { secretsNear } from '../../core/secrets/around.js';
import type { Watcher } from '../../state/checkpoints/watcher.js';
import { logPathIn } from '../../state/log/files.js';
import { ProjectSecrets } from '../../state/log/write/project-secrets.js';
import type { LogWriter } from '../../state/log/write/writer.js';
import { unreadPolicies } from '../../state/policy/packages.js';
import { type LoadedPolicy, type PolicyRequest, resolvePolicy } from '../../state/policy/resolve.js';
import type { Adapter, AgentLocation } from '../agents/adapter.js';
import type { HookEvent, Reply } from '../agents/events.js';
import { judgeContext } from '../judge/context.js';
import { addedFolders } from './added-folders.js';
import { History } from './history.js';
import type { DaemonServices, HookRequest } from './request.js';
import { secretsOfSession } from './secrets.js';

type PolicyInForce = Pick<LoadedPolicy, 'policy' | 'errors' | 'notices'>;

export interface HookContext extends AgentLocation, PolicyInForce {
  readonly adapter: Adapter;
  readonly event: HookEvent;
  readonly stateDir: string;
  readonly facts: Facts;
  readonly history: History;
  readonly log: LogWriter;
  readonly eventContext: EventContext;
  readonly requestId?: string;
  readonly daemon?: DaemonServices;
  readonly watcher?: Watcher;
  /** By `performance.now()`. */
  readonly started: number;
  /** Values to redact from whatever is kept or said. */
  readonly secrets: readonly string[];
}

/** Under `curfew run`, the policy that the run began with holds for its hooks too. */
export function hookPolicy({ stateDir, configFile, env, pinned }: HookRequest, where?: PolicyRequest): LoadedPolicy {
  return pinned?.policy ?? resolvePolicy({ ...where, stateDir, config: configFile, env, underHook: true });
}

export function hookContextOf(
  request: HookRequest,
  adapter: Adapter,
  event: HookEvent,
  log: LogWriter,
  files: FileFacts,
): HookContext {
  const started = performance.now();
  const { env, stateDir, pinned } = request;
  const session = pinned?.session ?? rootSessionOf(event, log);
  // A `cd` must not move the project.
  const startDir = pinned?.startDir ?? event.startDir ?? log.read((reader) => reader.projectOf(session)) ?? event.cwd;
  const history = new History(
    session,
    log,
    new ProjectSecrets(logPathIn(stateDir), startDir),
    event.kind === 'call' ? event.call : undefined,
  );
  // Under `curfew run`, only the policy can open another folder.
  const added = pinned ? [] : addedFolders(request, adapter, event, { env, startDir, files });
  const judging = judgeContext({ startDir, env, stateDir, files, session: history }, (where) => {
    const loaded = hookPolicy(request, where);
    return { ...loaded, projectRoots: [...new Set([...loaded.projectRoots, ...added])] };
  });
  const { policy, errors, facts } = judging;
  const isStart = event.kind === 'session' && event.phase === 'start';
  const notices = isStart ? [...judging.notices, ...unreadPolicies(judging, files)] : judging.notices;
  return {
    policy,
    errors,
    notices,
    facts,
    adapter,
    event,
    env,
    stateDir,
    startDir,
    files,
    history,
    log,
    requestId: request.id,
    daemon: request.daemon,
    watcher: request.watcher,
    started,
    secrets: [
      ...secretsOfSession(event, session, stateDir, log),
      ...secretsNear(event.cwd, facts).map(({ value }) => value),
    ],
    eventContext: {
      session,
      client: adapter.name,
      project: facts.projectRoots[0] ?? startDir,
      agent: event.subagent?.id,
    },
  };
}

/** Names the event that ties a subagent to its session, where the agent names only who started it. */
export const childEventId = (subagent: string): string => `child-${sha256(subagent)}`;

function rootSessionOf({ session, subagent }: HookEvent, log: LogWriter): string {
  const startedBy = subagent?.startedBy;
  return (startedBy && log.read((reader) => reader.sessionOf(childEventId(startedBy)))) || session;
}

/** What a handler makes of an event. */
export interface Handled {
  readonly reply?: Reply;
  readonly entries: readonly EventDraft[];
  /** More values to redact from them. */
  readonly secrets?: readonly string[];
}
