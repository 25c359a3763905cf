// Everything that is settled before a confined program starts.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../base/errors.js';
import type { Environment } from '../../base/state.js';
import { homeOf, stateDirOf } from '../../base/state.js';
import { allowLists } from '../../core/match/lists.js';
import type { Facts } from '../../core/model/facts.js';
import { CREDENTIALS, type Policy } from '../../core/model/policy.js';
import type { PathPattern } from '../../core/model/restrictions.js';
import { machineFacts } from '../../state/facts/index.js';
import { readInstallation } from '../../state/installation/record.js';
import { requirePolicy } from '../../state/policy/command-line.js';
import { type AgentName, agentIn, folderOf, ownSandboxWarning } from '../limits/agents.js';
import { EXIT } from './inside/plan.js';
import { LANDLOCK_ABI, landlockAbi } from './kernel/landlock.js';
import { LANDLOCK_MISSING } from './layers.js';
import { RESOLVER_CONFIG, RESOLVER_FILE } from './network/names.js';
import { restrictsNetwork } from './network/rules.js';
import { type Layout, type LayoutRequest, openView, planLayout } from './view/layout.js';
import { isPartial } from './view/lists.js';
import { placeOf, type View } from './view/view.js';

export interface RunRequest {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly logFile?: string;
}

export interface Setup {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly session: string;
  readonly agent?: AgentName;
  readonly policy: Policy;
  readonly facts: Facts;
  readonly stateDir: string;
  readonly ownNetwork: boolean;
  readonly trapsReads: boolean;
  /** For the user, at the start. */
  readonly notices: readonly string[];
}

export function prepare({ argv, cwd, env, logFile }: RunRequest): Setup {
  mkdirSync(stateDirOf(env), { recursive: true, mode: 0o700 });
  // The hooks inside use this policy, and must not lose the one that they were installed with.
  const config = env.CURFEW_CONFIG ? undefined : readInstallation(stateDirOf(env))?.policyFile;
  const { policy, files: policyFiles, notices } = requirePolicy({ cwd, env, config });
  const agent = agentIn(argv);
  const ownPaths = [...policyFiles, ...(logFile ? [resolve(cwd, logFile)] : [])];
  const facts = machineFacts({ startDir: cwd, env, ownPaths });
  makeStateFolders(agent, facts);
  return {
    argv,
    cwd,
    session: randomUUID(),
    agent,
    policy,
    facts,
    stateDir: facts.files.realPath(stateDirOf(env)),
    ownNetwork: restrictsNetwork(policy),
    trapsReads: policy.run.logReads ?? unmountable(policy, facts).length > 0,
    notices: [...notices, ...warnings(policy, facts), agent && ownSandboxWarning(agent, argv, facts)].filter(
      (notice) => typeof notice === 'string',
    ),
  };
}

/** What a first run would create in the home folder, which will be read-only. */
function makeStateFolders(agent: AgentName | undefined, facts: Facts): void {
  const home = homeOf(facts.env);
  try {
    for (const folder of [join(home, '.cache'), join(home, '.npm'), ...(agent ? [folderOf(agent, facts)] : [])])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    const state = join(home, '.claude.json');
    if (agent === 'claude' && !facts.env.CLAUDE_CONFIG_DIR && !existsSync(state))
      writeFileSync(state, '{}\n', { mode: 0o600 });
  } catch {
    // The home folder is read-only outside as well.
  }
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
