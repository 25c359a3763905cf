// Everything that is settled before a confined program starts.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { UserError } from '../../base/errors.js';
import { homeOf, stateDirOf } from '../../base/state.js';
import { allowLists } from '../../core/match/lists.js';
import { profiles } from '../../core/model/agents/index.js';
import { type Profile, userFolderOf } from '../../core/model/agents/profile.js';
import type { Facts } from '../../core/model/facts.js';
import { CREDENTIALS, type Policy } from '../../core/model/policy.js';
import type { PathPattern } from '../../core/model/restrictions.js';
import { words } from '../../core/model/tables.js';
import { judgeContext } from '../../guard/judge/index.js';
import { type LoadedPolicy, requirePolicy } from '../../state/policy/resolve.js';
import { type AgentName, agentIn } from '../limits/agents.js';
import { EXIT } from './inside/plan.js';
import { LANDLOCK_ABI, landlockAbi } from './kernel/landlock.js';
import { LANDLOCK_MISSING } from './layers.js';
import { RESOLVER_CONFIG, RESOLVER_FILE } from './network/names.js';
import { restrictsNetwork } from './network/rules.js';
import { type Layout, type LayoutRequest, openView, planLayout } from './view/layout.js';
import { isPartial } from './view/lists.js';
import { placeOf, type View } from './view/view.js';

const MAX_SETTINGS_BYTES = 2 ** 20;

export interface RunRequest {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly config?: string;
  readonly logFile?: string;
}

export interface Setup {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly session: string;
  readonly agent?: AgentName;
  readonly policy: Policy;
  /** The policy with its sources, for the hooks inside. */
  readonly loaded: LoadedPolicy;
  readonly facts: Facts;
  readonly stateDir: string;
  readonly ownNetwork: boolean;
  readonly trapsReads: boolean;
  /** For the user, at the start. */
  readonly notices: readonly string[];
}

export function prepare({ argv, cwd, env, config, logFile }: RunRequest): Setup {
  mkdirSync(stateDirOf(env), { recursive: true, mode: 0o700 });
  const ownPaths = logFile ? [resolve(cwd, logFile)] : [];
  const { facts, ...loaded } = judgeContext({ startDir: cwd, env, config, ownPaths }, requirePolicy);
  const { policy, notices } = loaded;
  const agent = agentIn(argv);
  const profile = profiles.find(({ name }) => name === agent);
  makeStateFolders(profile, facts);
  return {
    argv,
    cwd,
    session: randomUUID(),
    agent,
    policy,
    loaded,
    facts,
    stateDir: facts.stateDir,
    ownNetwork: restrictsNetwork(policy),
    trapsReads: policy.run.logReads ?? unmountable(policy, facts).length > 0,
    notices: [...notices, ...warnings(policy, facts), profile && ownSandboxWarning(profile, argv, facts)].filter(
      (notice) => typeof notice === 'string',
    ),
  };
}

/** What a first run would create in the home folder, which will be read-only. */
function makeStateFolders(agent: Profile | undefined, facts: Facts): void {
  const home = homeOf(facts.env);
  try {
    for (const folder of [
      join(home, '.cache'),
      join(home, '.npm'),
      ...(agent ? [userFolderOf(agent, facts.home, facts.env)] : []),
    ])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    const state = agent?.homeFile && !facts.env[agent.variable ?? ''] && join(home, agent.homeFile);
    if (state && !existsSync(state)) writeFileSync(state, '{}\n', { mode: 0o600 });
  } catch {
    // The home folder is read-only outside as well.
  }
}

/** A sandbox cannot be made inside this one. Returns what to tell the user, if the agent is about to try. */
function ownSandboxWarning(agent: Profile, argv: readonly string[], facts: Facts): string | undefined {
  const { name, folder, ownSandbox } = agent;
  if (!ownSandbox) return undefined;
  const inProject = facts.projectRoots.slice(0, 1).map((root) => join(root, folder));
  const settings = [userFolderOf(agent, facts.home, facts.env), ...inProject]
    .flatMap((place) => words(ownSandbox.files).map((file) => facts.files.text(join(place, file), MAX_SETTINGS_BYTES)))
    .join('\n');
  if (!ownSandbox.isOn(argv.join(' '), settings)) return undefined;
  return `${name}'s own sandbox cannot start inside Curfew's, so its commands would fail. Add ${ownSandbox.offFlag}`;
}

/** Denials of reading that cover files which do not exist yet. A mount can only hide what is there. */
const unmountable = ({ filesystem }: Policy, { files }: Facts): PathPattern[] =>
  filesystem.read.deny.filter((pattern) => isPartial(pattern) || !files.kind(pattern.base));

function warnings(policy: Policy, facts: Facts): string[] {
  const { mode, filesystem, run } = policy;
  if (mode === 'observe') return ['The policy is in observe mode: everything is recorded, and nothing is refused.'];
  const named = (patterns: readonly PathPattern[]) => [...new Set(patterns.map(({ text }) => text))].join(', ');
  const reads = unmountable(policy, facts);
  const globs = [...filesystem.write.deny, ...allowLists(filesystem.write).flat()].filter(isPartial);
  const [guarded, unchecked] = run.logReads === false ? [globs, reads] : [[...reads, ...globs], []];
  return [
    facts.projectRoots.length === 0 && 'This folder is no project, so it is read-only. Start in a project instead.',
    guarded.length > 0 && `For files that do not exist yet, ${named(guarded)} is a guardrail rather than a boundary.`,
    unchecked.length > 0 && `With run.log_reads off, files made later at ${named(unchecked)} can be read.`,
  ].filter((warning) => warning !== false);
}

/** `layout` is what the policy asks for; `view` is what is mounted, which differs in observe mode. */
export function arrange(setup: Setup, ownFiles: Readonly<Record<string, string>>): { layout: Layout; view: View } {
  const { policy, facts, cwd, argv, agent, ownNetwork } = setup;
  const abi = landlockAbi();
  const request: LayoutRequest = {
    policy,
    facts,
    cwd,
    command: argv[0] ?? '',
    granted: [...policy.run.credentials, ...CREDENTIALS.filter((name) => name === agent)],
    ownNetwork,
    kernelGuardsSockets: abi >= LANDLOCK_ABI.sockets,
    replacements: { ...ownFiles, ...(ownNetwork && existsSync(RESOLVER_FILE) && { [RESOLVER_FILE]: RESOLVER_CONFIG }) },
  };
  const layout = planLayout(request);
  if (policy.mode === 'observe') return { layout, view: openView(request) };

  const { access, objection } = placeOf(layout.places, cwd);
  if (access === 'none')
    throw new UserError(
      `Cannot start in ${cwd}, ${objection?.why}. Start elsewhere, or change the policy.`,
      EXIT.cannotConfine,
    );
  if (layout.executable && abi < LANDLOCK_ABI.files)
    throw new UserError(`The policy's execute lists cannot be enforced. ${LANDLOCK_MISSING}`, EXIT.cannotConfine);
  return { layout, view: layout };
}
