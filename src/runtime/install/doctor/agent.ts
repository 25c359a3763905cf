// Whether one agent's hooks are in its settings, are not switched off, and answer.

import { spawnSync } from 'node:child_process';
import type { Environment } from '../../../base/environment.js';
import { messageOf } from '../../../base/errors.js';
import { homeOf } from '../../../base/state.js';
import type { Adapter, HookList, OffSwitch } from '../../../guard/agents/adapter.js';
import { AGENT_TIMEOUT_SECONDS } from '../../../guard/hook/budget.js';
import { PROBE_SESSION } from '../../../guard/hook/request.js';
import { diskFiles } from '../../../state/facts/files.js';
import { MANAGED_SHIM, shimPathIn } from '../../../state/installation/paths.js';
import type { Installation } from '../../../state/installation/record.js';
import { lastUnjudged } from '../../../state/installation/unjudged.js';
import { logPathIn } from '../../../state/log/files.js';
import { LogReader } from '../../../state/log/read/reader.js';
import { inspectFiles } from '../hook-files.js';
import { inspectList } from '../hook-list.js';
import { managedFileOf } from '../managed.js';
import { executableOf, type Release, tooOld } from '../versions.js';
import type { Wiring } from '../wiring.js';
import { type DoctorOptions, note, ok, problem, type Result } from './check.js';

/** Only ever sent to the hook as text. */
const FORBIDDEN = 'curfew uninstall-hook';

/** The agent is asked only once its files give no reason for doubt. */
export async function checkSwitches(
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

export function checkWiring(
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
