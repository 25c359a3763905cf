// Proves that the hooks are there and answer, and looks for whatever could silence them.

import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bundlePath } from '../../../base/bundles.js';
import { shellQuoted } from '../../../base/text.js';
import type { Adapter } from '../../../guard/agents/adapter.js';
import { adapters } from '../../../guard/agents/index.js';
import { diskFiles } from '../../../state/facts/files.js';
import { shimPathIn } from '../../../state/installation/paths.js';
import { readInstallation } from '../../../state/installation/record.js';
import { unreadPolicies } from '../../../state/policy/packages.js';
import { explainedErrors, resolvePolicy } from '../../../state/policy/resolve.js';
import { isPresent } from '../install.js';
import { networkProblem, ownershipProblem, systemProblem } from '../system.js';
import { releaseNotes, releaseOf } from '../versions.js';
import { checkSwitches, checkWiring } from './agent.js';
import { about, type Check, type DoctorOptions, note, ok, problem, type Result } from './check.js';
import { checkLog, checkUndo } from './state.js';

/** `only` narrows it to one agent. */
export async function examine(patient: DoctorOptions, only?: Adapter): Promise<Check[]> {
  const { stateDir, env } = patient;
  const unfit = systemProblem(env);
  if (unfit) return about('System', () => [problem(`Not guarded: ${unfit}`)]);
  const causes = [ownershipProblem(stateDir, env), networkProblem(stateDir)];
  const state = about('State folder', () => causes.flatMap((cause) => (cause ? problem(cause) : [])));
  try {
    return [...state, ...(await examineHooks(patient, only))];
  } catch (error) {
    if (state.length === 0) throw error;
    return state;
  }
}

async function examineHooks(patient: DoctorOptions, only?: Adapter): Promise<Check[]> {
  const { stateDir, env, cwd } = patient;
  const installation = readInstallation(stateDir);
  const asHook = { stateDir, env, underHook: true, refresh: false };
  const loaded = resolvePolicy({ ...asHook, startDir: cwd });
  const failClosed = resolvePolicy(asHook).policy.mode === 'enforce';
  const folders = [...new Set([cwd, ...loaded.projectRoots.slice(0, 1)])];
  const agents = only ? [only] : adapters.filter((adapter) => isPresent(adapter, env));
  const agentChecks: Check[] = [];
  for (const adapter of agents) {
    const release = releaseOf(adapter, env);
    const wiring = about(adapter.title, () => {
      const result = checkWiring(adapter, patient, installation, failClosed, release);
      const notes = result.status === 'problem' ? [] : releaseNotes(adapter, release);
      // With no release to go by, what is needed is the condition of being guarded.
      return release ? [result, ...notes.map(note)] : [{ ...result, detail: [result.detail, ...notes].join(' ') }];
    });
    const broken = wiring.filter(({ status }) => status === 'problem');
    const silenced = await checkSwitches(adapter, env, folders, broken.length === 0);
    agentChecks.push(...(silenced.length > 0 ? broken : wiring), ...about(adapter.title, () => silenced));
  }

  return [
    ...(agents.length > 0
      ? []
      : about('Agents', () => [problem('None was found, so nothing is guarded. Run `curfew install-hook`.')])),
    ...agentChecks,
    ...about('Hooks', () => checkCopy(stateDir)),
    ...about('Policy', () => [
      ...(loaded.errors.length > 0
        ? explainedErrors(loaded).map(problem)
        : [ok(loaded.files.filter((file) => existsSync(file)).join(', ') || 'The built-in defaults.')]),
      ...[...loaded.notices, ...unreadPolicies(loaded, diskFiles())].map(note),
    ]),
    ...about('Log', () => checkLog(stateDir)),
    ...about('Undo', () => checkUndo({ stateDir, env, caps: loaded.policy.undo }, loaded.projectRoots[0])),
  ];
}

/** Each Node version has global packages of its own, so an upgrade can leave the hooks with the old Curfew. */
function checkCopy(stateDir: string): Result[] {
  const shim = shimPathIn(stateDir);
  return !existsSync(shim) || readFileSync(shim, 'utf8').includes(shellQuoted(dirname(bundlePath('hook.cjs'))))
    ? []
    : [note('They use another copy of Curfew than this one. To switch to this one, run `curfew install-hook`.')];
}
