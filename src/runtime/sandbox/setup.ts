// Everything that is settled before a confined program starts.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { attempt, UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { counted } from '../../base/text.js';
import { allowLists } from '../../core/match/lists.js';
import { profiles } from '../../core/model/agents/index.js';
import { type Profile, userFolderOf } from '../../core/model/agents/profile.js';
import type { Facts } from '../../core/model/facts.js';
import type { Credential, Policy, RunSettings } from '../../core/model/policy.js';
import type { PathPattern } from '../../core/model/restrictions.js';
import { words } from '../../core/model/tables.js';
import { judgeContext } from '../../guard/judge/context.js';
import { diskFiles } from '../../state/facts/files.js';
import { type LoadedPolicy, type PolicyRequest, requirePolicy } from '../../state/policy/resolve.js';
import { type AgentName, agentIn } from '../limits/agents.js';
import { environmentFor, type RunEnvironment } from './environment.js';
import { makeGrantedPaths } from './granted-paths.js';
import { EXIT } from './inside/plan.js';
import type { Traps } from './kernel/filter.js';
import { LANDLOCK_ABI, landlockAbi } from './kernel/landlock.js';
import { LANDLOCK_MISSING } from './layers.js';
import { RESOLVER_CONFIG, RESOLVER_FILE } from './network/names.js';
import { restrictsNetwork } from './network/rules.js';
import { entriesOf, grantedAgents } from './view/agents.js';
import { type Layout, type LayoutRequest, openView, planLayout } from './view/layout.js';
import { isPartial } from './view/lists.js';
import { HIDDEN_HOME } from './view/objections.js';
import { MAX_SETTINGS_BYTES } from './view/settings.js';
import { makeCaches } from './view/tools.js';
import { placeOf, type View } from './view/view.js';

/** Added to the policy for one run. Paths are absolute. */
export interface Grants extends Pick<RunSettings, 'credentials' | 'env' | 'writable' | 'readable'> {
  readonly hosts: readonly string[];
}

export interface RunRequest {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly config?: string;
  readonly logFile?: string;
  readonly grants: Grants;
}

export interface Setup {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly session: string;
  readonly agent?: AgentName;
  /** The policy's credentials, and the login of the agent that is started. */
  readonly granted: readonly Credential[];
  readonly environment: RunEnvironment;
  readonly policy: Policy;
  /** The policy with its sources, for the hooks inside. */
  readonly loaded: LoadedPolicy;
  readonly facts: Facts;
  readonly stateDir: string;
  readonly ownNetwork: boolean;
  readonly trapsReads: Traps['reads'];
  /** For the user, at the start. */
  readonly warnings: readonly string[];
  readonly notices: readonly string[];
}

export function prepare({ argv, cwd, env, config, logFile, grants }: RunRequest): Setup {
  mkdirSync(stateDirOf(env), { recursive: true, mode: 0o700 });
  const ownPaths = logFile ? [resolve(cwd, logFile)] : [];
  const hosts = [env.CURFEW_ALLOW_NETWORK ?? [], grants.hosts].flat().join(',');
  const findPolicy = (request: PolicyRequest) =>
    requirePolicy({ ...request, env: { ...env, CURFEW_ALLOW_NETWORK: hosts } });
  const { facts: before, ...found } = judgeContext({ startDir: cwd, env, config, ownPaths }, findPolicy);
  const policy = withGrants(found.policy, grants);
  const agent = agentIn(argv);
  const profile = profiles.find(({ name }) => name === agent);
  const granted = [...policy.run.credentials, ...(profile ? [profile.name] : [])];
  const agents = grantedAgents(granted);

  makeCaches(before);
  for (const one of agents) attempt(() => makeState(one, before));
  const made = makeGrantedPaths(policy.run);
  // What was missing a moment ago is remembered as missing.
  const facts: Facts = Object.create(before, { files: { value: diskFiles() } });
  const environment = environmentFor(argv, policy.mode === 'enforce' ? policy.run.env : ['*'], agents, facts);
  const needsAllReads = policy.run.logReads ?? unmountable(policy, facts).length > 0;
  const withheld = environment.withheld.join(', ');
  return {
    argv,
    cwd,
    session: randomUUID(),
    agent,
    granted,
    environment,
    policy,
    loaded: { ...found, policy },
    facts,
    stateDir: facts.stateDir,
    ownNetwork: restrictsNetwork(policy),
    trapsReads: needsAllReads ? 'all' : policy.run.logReads === false ? 'none' : 'direct',
    warnings: [
      ...found.notices,
      ...made,
      ...warnings(policy, facts),
      (profile && ownSandboxWarning(profile, argv, facts)) ?? [],
    ].flat(),
    notices: withheld
      ? [`Withheld from the environment: ${withheld}. To pass one in, use --grant NAME or run.env.`]
      : [],
  };
}

function withGrants(policy: Policy, grants: Grants): Policy {
  const { credentials, env, writable, readable } = policy.run;
  const widens = [grants.credentials, grants.env, grants.writable, grants.readable].some((list) => list.length > 0);
  if (widens && policy.locked.includes('run'))
    throw new UserError(
      "Your team's policy locks `run`, so --grant, --writable and --readable cannot add to it.",
      EXIT.cannotConfine,
    );
  if (grants.hosts.length > 0 && policy.locked.includes('network'))
    throw new UserError("Your team's policy locks `network`, so --allow-host cannot add to it.", EXIT.cannotConfine);
  const run = {
    ...policy.run,
    credentials: [...credentials, ...grants.credentials],
    env: [...env, ...grants.env],
    writable: [...writable, ...grants.writable],
    readable: [...readable, ...grants.readable],
  };
  return { ...policy, run };
}

/** What the agent's first start would create in the home folder, which it cannot write. */
function makeState(agent: Profile, facts: Facts): void {
  const folders = [userFolderOf(agent, facts.home, facts.env), ...(agent.dataFolders?.(facts.home, facts.env) ?? [])];
  for (const folder of [...folders, ...entriesOf(agent, agent.perSession, facts)])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const state = agent.homeFile && !facts.env[agent.variable ?? ''] && join(facts.home, agent.homeFile);
  if (state && !existsSync(state)) writeFileSync(state, '{}\n', { mode: 0o600 });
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
  const {
    files,
    projectRoots: [root],
  } = facts;
  const isRepository = (folder: string): boolean => files.kind(join(folder, '.git')) !== undefined;
  const below = root && !isRepository(root) ? files.list(root).filter((name) => isRepository(join(root, name))) : [];
  return [
    facts.projectRoots.length === 0 &&
      'This folder is no project, so it cannot be written. Start in a project instead.',
    below.length > 0 &&
      `This folder is no repository, so all in it can be read and written, with ${counted(below.length, 'project')} such as ${below[0]}. To keep to one, start there.`,
    guarded.length > 0 && `For files that do not exist yet, ${named(guarded)} is a guardrail rather than a boundary.`,
    unchecked.length > 0 && `With run.log_reads off, files made later at ${named(unchecked)} can be read.`,
  ].filter((warning) => warning !== false);
}

/** `layout` is what the policy asks for; `view` is what is mounted, which differs in observe mode. */
export function arrange(setup: Setup, ownFiles: Readonly<Record<string, string>>): { layout: Layout; view: View } {
  const { policy, facts, cwd, argv, granted, ownNetwork, loaded } = setup;
  const abi = landlockAbi();
  const request: LayoutRequest = {
    policy,
    facts,
    cwd,
    command: argv[0] ?? '',
    granted,
    policyFile: loaded.files[0] && facts.files.realPath(loaded.files[0]),
    ownNetwork,
    kernelGuardsSockets: abi >= LANDLOCK_ABI.sockets,
    replacements: { ...ownFiles, ...(ownNetwork && existsSync(RESOLVER_FILE) && { [RESOLVER_FILE]: RESOLVER_CONFIG }) },
  };
  const layout = planLayout(request);
  if (policy.mode === 'observe') return { layout, view: openView(request) };

  const { access, objection } = placeOf(layout.places, cwd);
  if (access === 'none' && !(cwd === facts.home && objection === HIDDEN_HOME))
    throw new UserError(
      `Cannot start in ${cwd}, ${objection?.why}. Start elsewhere, or change the policy.`,
      EXIT.cannotConfine,
    );
  if (layout.executable && abi < LANDLOCK_ABI.files)
    throw new UserError(`The policy's execute lists cannot be enforced. ${LANDLOCK_MISSING}`, EXIT.cannotConfine);
  return { layout, view: layout };
}
