// `curfew sink push` and `status`, and the sinks' part in `verify` and `compact`.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { bundlePath } from '../../base/bundles.js';
import { dayAndTime } from '../../base/dates.js';
import { UserError } from '../../base/errors.js';
import { stateDirOf } from '../../base/state.js';
import { counted, printable, printableJson } from '../../base/text.js';
import type { SinkConfig } from '../../core/model/policy.js';
import { confirmSecrets } from '../../reports/sinks/background/secrets.js';
import { type Comparison, compareWithSink } from '../../reports/sinks/compare.js';
import { type PushResult, pushPending } from '../../reports/sinks/push.js';
import { deliveredThrough, type SinkStatus, sinkStatuses } from '../../reports/sinks/status.js';
import { requirePolicy } from '../../state/policy/resolve.js';
import { commandLine, policyInForce } from '../config-option.js';

const NO_SINKS = `No sink is configured. Add one under \`sinks:\` in the policy, as ${bundlePath('../docs/sinks.md')} shows.`;
/** How long a push keeps trying a sink that is failing, and one that another pusher has. */
const PATIENCE_MS = { failed: 4000, waiting: 4000, busy: 60_000 };

const here = () => ({ stateDir: stateDirOf(process.env), env: process.env });
const timeOf = (ms: number): string => dayAndTime(new Date(ms).toISOString());

function named(sinks: readonly SinkConfig[], name: string): SinkConfig {
  const sink = sinks.find((candidate) => candidate.name === name);
  if (sink) return sink;
  const known = sinks.length > 0 ? `The policy has: ${sinks.map((other) => other.name).join(', ')}.` : NO_SINKS;
  throw new UserError(`No sink is called "${name}". ${known}`);
}

function chosen(name: string | undefined): readonly SinkConfig[] {
  const { sinks } = policyInForce();
  return name === undefined ? sinks : [named(sinks, name)];
}

async function pushPatiently(sink: SinkConfig, resend: boolean | undefined): Promise<PushResult | undefined> {
  const start = Date.now();
  for (let sent = 0; ; ) {
    const [result] = await pushPending({ ...here(), sinks: [sink], manual: true, resend });
    if (!result) return undefined;
    const { outcome, retryAt = Infinity } = result;
    sent += result.sent;
    if (outcome === 'pushed' || retryAt > start + PATIENCE_MS[outcome]) return { ...result, sent };
    if (result.sent > 0) resend = false;
    await pause(retryAt - Date.now() + 1);
  }
}

export async function push(name: string | undefined, { resend }: { resend?: boolean }): Promise<void> {
  const sinks = chosen(name);
  if (sinks.length === 0) throw new UserError(NO_SINKS);
  confirmSecrets(here().stateDir, sinks, process.env);
  const results = await Promise.all(sinks.map((sink) => pushPatiently(sink, resend)));
  for (const { name, outcome, sent, rejected, message, surplus } of results.flatMap((result) => result ?? [])) {
    const verb = sinks.some((sink) => sink.name === name && 'urlEnv' in sink) ? 'checked' : 'sent';
    if (outcome === 'pushed' || sent > 0)
      console.log(`${name}: ${sent > 0 ? `${verb} ${counted(sent, 'event')}` : 'up to date'}`);
    const troubles = [
      outcome !== 'pushed' &&
        `${(message ?? 'another push is still running').replace(/\.$/, '')}. Nothing is lost: the rest stays in the log.`,
      rejected && rejection(rejected),
      surplus && `has more than the local log: ${surplus}. See \`curfew verify\`.`,
    ].filter(Boolean);
    for (const trouble of troubles) console.error(printable(`${name}: ${trouble}`));
    if (troubles.length > 0) process.exitCode = 1;
  }
}

const rejection = ({ events, reason }: NonNullable<SinkStatus['rejected']>): string =>
  `${counted(events, 'event')} rejected (${reason}). Put that right, then run \`curfew sink push --resend\`.`;

function describe(status: SinkStatus): string[] {
  const { name, type, destination, deliveredThrough, pending, pushedAt, failure, rejected, surplus, unavailable } =
    status;
  const next = failure?.retryAt ? `Next try after ${timeOf(failure.retryAt)}.` : 'Run `curfew sink push` to try again.';
  const details = [
    `${pending > 0 ? `${counted(pending, 'event')} pending` : 'Up to date'}; ${deliveredThrough > 0 ? `delivered through event ${deliveredThrough}` : 'nothing delivered'}${pushedAt ? `; last pushed ${timeOf(pushedAt)}` : ''}.`,
    failure &&
      `${failure.throttled ? 'Waiting' : 'The last push failed'}: ${failure.message.replace(/\.$/, '')}. ${next}`,
    unavailable && unavailable !== failure?.message && `Unavailable: ${unavailable}`,
    rejected && rejection(rejected),
    surplus && `HAS MORE THAN THE LOCAL LOG: ${surplus}. See \`curfew verify\`.`,
  ];
  return [`${name} (${type}, ${destination})`, ...details.filter(Boolean).map((detail) => `  ${detail}`)];
}

export async function status(name: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const statuses = await sinkStatuses({ ...here(), sinks: chosen(name) });
  if (json) console.log(printableJson(statuses, 2));
  else if (statuses.length === 0) console.error(NO_SINKS);
  else for (const line of statuses.flatMap(describe)) console.log(printable(line));
  const isFailing = ({ failure, unavailable, rejected }: SinkStatus) =>
    unavailable || rejected || (failure && !failure.throttled);
  process.exitCode = statuses.some(({ surplus }) => surplus) ? 2 : statuses.some(isFailing) ? 1 : 0;
}

/** `against` is a sink's name or a file sink's folder. Without it, nothing goes over the network. */
export async function checkSinks(against: string | undefined): Promise<Comparison> {
  const { sinks } = policyInForce();
  if (against === undefined) {
    const statuses = await sinkStatuses({ ...here(), sinks, offline: true });
    const ahead = statuses.filter(({ surplus }) => surplus);
    return {
      problems: ahead.map(({ name, surplus }) => `sink "${name}" has more than the local log: ${surplus}`),
      notes: [],
    };
  }
  const isFolder =
    !sinks.some(({ name }) => name === against) && statSync(against, { throwIfNoEntry: false })?.isDirectory();
  const sink: SinkConfig = isFolder ? { type: 'file', name: against, path: resolve(against) } : named(sinks, against);
  return compareWithSink(here().stateDir, sink, process.env);
}

/**
 * The hooks' own sinks count whatever policy this command was given. A broken policy may name sinks that are not in
 * force yet, so it stops the pruning.
 */
export function pruningLimit(): Promise<number> {
  const requests = [commandLine(), { env: { HOME: process.env.HOME }, stateDir: here().stateDir }];
  return deliveredThrough({ ...here(), sinks: requests.flatMap((request) => requirePolicy(request).policy.sinks) });
}
