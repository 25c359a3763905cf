// Proves that the hooks are there and answer, and looks for whatever could silence them.

import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write.js';
import { bundlePath } from '../../base/bundles.js';
import type { Environment } from '../../base/environment.js';
import { messageOf, reasonOf } from '../../base/errors.js';
import { homeOf } from '../../base/state.js';
import { shellQuoted } from '../../base/text.js';
import { MB } from '../../base/units.js';
import type { Adapter, HookList, OffSwitch } from '../../guard/agents/adapter.js';
import { adapters } from '../../guard/agents/index.js';
import { AGENT_TIMEOUT_SECONDS } from '../../guard/hook/budget.js';
import { PROBE_SESSION } from '../../guard/hook/request.js';
import { coverageNotices } from '../../state/checkpoints/index.js';
import { hasStore, type StoreOptions, useStore } from '../../state/checkpoints/store.js';
import { diskFiles } from '../../state/facts/files.js';
import { MANAGED_SHIM, shimPathIn } from '../../state/installation/paths.js';
import { type Installation, readInstallation } from '../../state/installation/record.js';
import { lastUnjudged } from '../../state/installation/unjudged.js';
import { logPathIn } from '../../state/log/files.js';
import { logSizeNotices } from '../../state/log/growth.js';
import { LogReader } from '../../state/log/read/reader.js';
import { unreadPolicies } from '../../state/policy/packages.js';
import { explainedErrors, resolvePolicy } from '../../state/policy/resolve.js';
import { inspectFiles } from './hook-files.js';
import { inspectList } from './hook-list.js';
import { isPresent } from './install.js';
import { managedFileOf } from './managed.js';
import { networkProblem, ownershipProblem, systemProblem } from './system.js';
import { executableOf, type Release, releaseNotes, releaseOf, tooOld } from './versions.js';
import type { Wiring } from './wiring.js';

export interface Check {
  readonly subject: string;
  readonly status: 'ok' | 'note' | 'problem';
  /** For a problem, the cause and the next step. */
  readonly detail: string;
}

interface DoctorOptions {
  readonly stateDir: string;
  readonly env: Environment;
  readonly cwd: string;
}

type Result = Omit<Check, 'subject'>;

const ok = (detail: string): Result => ({ status: 'ok', detail });
const note = (detail: string): Result => ({ status: 'note', detail });
const problem = (detail: string): Result => ({ status: 'problem', detail });

/** Only ever sent to the hook as text. */
const FORBIDDEN = 'curfew uninstall-hook';

/** About what recording one call takes. */
const TRIAL_BYTES = 2 ** 17;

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

function about(subject: string, check: () => readonly Result[]): Check[] {
  try {
    return check().map((result) => ({ subject, ...result }));
  } catch (error) {
    return [{ subject, ...problem(messageOf(error)) }];
  }
}

/** The agent is asked only once its files give no reason for doubt. */
async function checkSwitches(
  adapter: Adapter,
  env: Environment,
  folders: string[],
  isWired: boolean,
): Promise<Result[]> {
  const files = diskFiles();
  const switches = folders
    .flatMap((startDir) => adapter.settings.offSwitches({ env, startDir, files }))
    .filter((one) => !isOutranked(one, adapter));
  const executable = isWired && switches.length === 0 && executableOf(adapter, env);
  const where = { env, files, startDir: folders[0] ?? '/' };
  if (executable) switches.push(...((await adapter.settings.askAgent?.(executable, where)) ?? []));
  const causes = switches.map(
    ({ file = 'The environment', what, fix = 'Until that is removed, no hook runs.' }) => `${file} ${what}. ${fix}`,
  );
  return [...new Set(causes)].map((cause) => problem(`Not guarded here: ${cause}`));
}

function checkWiring(
  adapter: Adapter,
  patient: DoctorOptions,
  installation: Installation | undefined,
  failClosed: boolean,
  release: Release | undefined,
): Result {
  const { stateDir, env } = patient;
  const outdated = tooOld(adapter, release);
  if (outdated) return problem(`Not guarded: ${outdated}`);
  const { settings } = adapter;
  const managed = managedFileOf(adapter);
  if (managed && 'entry' in settings)
    return checkManaged(settings, { adapter, file: managed, shim: MANAGED_SHIM, failClosed, release }, patient);
  const file = settings.file(env);
  const registration = installation?.registrations.find((other) => other.file === file);
  const shim = shimPathIn(stateDir);
  const wiring = {
    adapter,
    file,
    shim,
    home: homeOf(env),
    release,
    earlier: registration,
    failClosed: registration?.failClosed ?? failClosed,
  };
  const { fault, additions = [] } =
    'sources' in settings ? inspectFiles(settings, wiring) : inspectList(settings, wiring);
  const install = 'Run `curfew install-hook`.';
  if (fault) return problem(`${fault} ${install}`);
  if (!registration)
    return problem(`Curfew has no record of the hooks in ${file}, so it cannot protect them. ${install}`);
  if (registration.failClosed !== failClosed)
    return problem(
      `The hooks fail ${failClosed ? 'open' : 'closed'}, which does not match the policy's mode. ${install}`,
    );
  const skipped = skippedGate(adapter, stateDir);
  if (skipped) return problem(`Not guarded: ${skipped} Upgrade ${adapter.title} and Curfew. ${install}`);
  const probed = probe(adapter, patient, file);
  if (probed.status === 'problem' || additions.length === 0) return probed;
  return {
    ...probed,
    detail: `${probed.detail} To hook ${additions.join(', ')} as well, run \`curfew install-hook\`.`,
  };
}

/** The user needs no hooks of their own beside these. */
function checkManaged(settings: HookList, wiring: Wiring, patient: DoctorOptions): Result {
  const { adapter, file, failClosed } = wiring;
  // The administrator's policy decides how the hooks fail, and the user may not have taken it up yet.
  const faults = [failClosed, !failClosed].map(
    (closed) => inspectList(settings, { ...wiring, failClosed: closed }).fault,
  );
  if (faults.every(Boolean)) return problem(`${faults[0]} An administrator can run \`curfew install-hook --managed\`.`);
  const skipped = skippedGate(adapter, patient.stateDir);
  if (skipped)
    return problem(`Not guarded: ${skipped} Upgrade ${adapter.title} and Curfew. Run \`curfew install-hook\`.`);
  return probe(adapter, patient, file, MANAGED_SHIM);
}

/** An administrator's hooks are not stopped by what lets only those run, nor by some of a user's switches. */
function isOutranked({ file = '', what }: OffSwitch, adapter: Adapter): boolean {
  const { settings } = adapter;
  if (!('managed' in settings) || !managedFileOf(adapter)) return false;
  const isAdministrators = /^\/(etc|Library)\//.test(file);
  return /managed_?hooks_?only/i.test(what) || (!isAdministrators && settings.managed?.outranks?.test(what) === true);
}

/** A test call shows only that the hook would answer. What the agent did in its sessions shows whether it asks. */
function skippedGate({ name }: Adapter, stateDir: string): string | undefined {
  const unjudged = lastUnjudged(stateDir, name);
  if (!unjudged) return undefined;
  const reader = LogReader.open(logPathIn(stateDir));
  const [judged] = reader?.latest(unjudged.session, ['call'], 1) ?? [];
  reader?.close();
  if (judged && judged.ts > unjudged.ts) return undefined;
  return `in session ${unjudged.session}, it ran a call without asking Curfew first.`;
}

function probe(
  adapter: Adapter,
  { stateDir, env, cwd }: DoctorOptions,
  file: string,
  shim = shimPathIn(stateDir),
): Result {
  const { stdout, stderr, error, status } = spawnSync(shim, [adapter.name, adapter.gates[0]], {
    input: JSON.stringify(adapter.probe(PROBE_SESSION, cwd, FORBIDDEN)),
    env,
    encoding: 'utf8',
    timeout: AGENT_TIMEOUT_SECONDS * 1000,
  });
  if (stdout?.includes('Curfew refused this call. '))
    return ok(`Guarded: the hook in ${file} refused a test call. ${adapter.settings.caveat ?? ''}`.trim());
  if (stdout?.includes('Curfew is observing'))
    return note('The hook answers, in observe mode: it records, and blocks nothing.');
  const said = stderr?.trim() || stdout?.trim() || (error ? messageOf(error) : `no reply, exit code ${status}`);
  return problem(
    `${shim} did not refuse a test call (${said}). Run \`curfew install-hook\`, and check the policy's overrides.`,
  );
}

/** Each Node version has global packages of its own, so an upgrade can leave the hooks with the old Curfew. */
function checkCopy(stateDir: string): Result[] {
  const shim = shimPathIn(stateDir);
  return !existsSync(shim) || readFileSync(shim, 'utf8').includes(shellQuoted(dirname(bundlePath('hook.cjs'))))
    ? []
    : [note('They use another copy of Curfew than this one. To switch to this one, run `curfew install-hook`.')];
}

function checkLog(stateDir: string): Result[] {
  if (!existsSync(stateDir)) return [ok('Nothing is recorded yet.')];
  const isOpen = statSync(stateDir).mode & 0o077;
  return [
    checkRecording(stateDir),
    ...logSizeNotices(stateDir).map(note),
    ...(isOpen ? [note(`Other users can look into ${stateDir}. Run \`chmod 700\` on it.`)] : []),
  ];
}

/** Silent unless something is wrong. */
function checkUndo(options: StoreOptions, project: string | undefined): Result[] {
  const { stateDir, env, caps } = options;
  const hasGit = spawnSync('git', ['--version'], { env }).status === 0;
  const withoutGit = hasGit
    ? []
    : [note('git does not run, so no file counts as committed, and deletes ask. Install it, or put it on the PATH.')];
  if (!hasStore(stateDir)) return withoutGit;
  return useStore(options, (store) => {
    // Only writing shows that the store can be written.
    store.transaction(() => {});
    const used = `The checkpoints take ${Math.ceil(store.contents.usedBytes / MB)} of ${caps.maxTotalMb} MB.`;
    return [ok(used), ...(project ? coverageNotices(store, project) : []).map(note), ...withoutGit];
  });
}

function checkRecording(stateDir: string): Result {
  const path = logPathIn(stateDir);
  const trial = join(stateDir, `doctor-${process.pid}`);
  try {
    if (existsSync(path)) accessSync(path, constants.W_OK);
    // Only writing shows a full disk or a quota.
    writeAtomically(trial, Buffer.alloc(TRIAL_BYTES));
    rmSync(trial);
  } catch (error) {
    return problem(
      `It cannot be written: ${reasonOf(error)}. Make room in ${stateDir}, and make it and its files yours and writable.`,
    );
  }
  const reader = LogReader.open(path);
  const last = reader?.last();
  reader?.close();
  return ok(
    last
      ? `${path}, ${last.seq} events so far.`
      : 'Nothing is recorded yet. Start your agent, then run `curfew report`.',
  );
}
