// Everything that the handlers of one event share.

import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '../../base/hash.js';
import { homeOf } from '../../base/state.js';
import type { Entry, EventContext } from '../../core/model/event.js';
import type { Facts } from '../../core/model/facts.js';
import type { FileFacts } from '../../core/model/files.js';
import { machineFacts } from '../../state/facts/index.js';
import { projectRootsOf } from '../../state/facts/project.js';
import type { LogWriter } from '../../state/log/write/writer.js';
import { type LoadedPolicy, loadPolicy } from '../../state/policy/load.js';
import type { Adapter, Surroundings } from '../agents/adapter.js';
import type { HookEvent, Reply } from '../agents/events.js';
import { History } from './history.js';
import type { HookRequest } from './request.js';
import { secretsAround, secretsOfSession } from './secrets.js';

const BUNDLES = dirname(fileURLToPath(import.meta.url));
/** The installed package; of a checkout only what runs, so that an agent can still work on the source. */
const OWN_CODE = BUNDLES.includes('/node_modules/') ? dirname(BUNDLES) : BUNDLES;

type PolicyInForce = Pick<LoadedPolicy, 'policy' | 'problems' | 'notices'>;

export interface Scene extends Surroundings, PolicyInForce {
  readonly adapter: Adapter;
  readonly event: HookEvent;
  readonly stateDir: string;
  readonly facts: Facts;
  readonly history: History;
  readonly log: LogWriter;
  readonly context: EventContext;
  readonly requestId?: string;
  /** Values to redact from whatever is kept or said. */
  readonly secrets: readonly string[];
}

export function policyFor(
  request: HookRequest,
  projectRoots: readonly string[],
  files?: FileFacts,
): PolicyInForce & Pick<LoadedPolicy, 'files'> {
  const { stateDir, configFile, env, pinned } = request;
  if (pinned?.policy) return { policy: pinned.policy, problems: [], notices: [], files: [] };
  return loadPolicy({ stateDir, policyFile: configFile, projectRoots, env, files, underHook: true });
}

export function sceneOf(
  request: HookRequest,
  adapter: Adapter,
  event: HookEvent,
  log: LogWriter,
  files: FileFacts,
): Scene {
  const { env, stateDir, pinned } = request;
  const session = pinned?.session ?? rootSessionOf(event, log);
  // A `cd` must not move the project.
  const startDir = pinned?.startDir ?? event.startDir ?? log.read((reader) => reader.projectOf(session)) ?? event.cwd;
  const projectRoots = projectRootsOf(startDir, files.realPath(homeOf(env)), files);
  const { files: policyFiles, ...loaded } = policyFor(request, projectRoots, files);
  const history = new History(session, log, event.kind === 'call' ? event.call : undefined);
  const facts = machineFacts({
    startDir,
    projectRoots,
    env,
    stateDir,
    files,
    ownPaths: [...policyFiles, OWN_CODE],
    session: history,
  });
  return {
    ...loaded,
    ...{ adapter, event, env, stateDir, startDir, files, history, log, requestId: request.id },
    facts,
    secrets: [...secretsOfSession(event, session, stateDir, log), ...secretsAround(event.cwd, facts)],
    context: { session, client: adapter.name, project: projectRoots[0] ?? startDir, agent: event.subagent?.id },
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
  readonly entries: readonly Entry[];
}
