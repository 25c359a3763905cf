// The hook's half of watching limits: it says which process is the agent, and passes on what the daemon did about it.
// Both go through files, so that they work without a daemon to talk to and outlast one that is killed.

import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import { readStateFile, writeStateFile } from '../../../base/state-file.js';
import type { EventContext } from '../../../core/model/event.js';
import type { Policy } from '../../../core/model/policy.js';
import { daemonFile } from '../../../state/installation/daemon-files.js';
import { argumentsOf, type ProcessSample, sampleProcess } from '../../limits/procfs.js';

/** One agent process to hold to its limits. */
export interface Enrolment extends Pick<Policy, 'resources' | 'mode'> {
  readonly pid: number;
  /** Tells it from a later process with the same number. */
  readonly started: number;
  readonly context: EventContext;
}

const fileOf = (stateDir: string, pid: number): string => join(daemonFile(stateDir, 'watched'), `${pid}`);

/** Agents run a hook directly or through `sh -c`. Any other shell is a person's, whose other jobs are not ours. */
function agentAt(pid: number): ProcessSample | undefined {
  const process = sampleProcess(pid);
  if (!process || !/^(ba|da|z|k|a|fi)?sh$/.test(process.name)) return process;
  return argumentsOf(pid).some((word) => /^-[a-z]*c$/.test(word)) ? agentAt(process.parent) : undefined;
}

/** `caller` is the process that ran the hook. Without limits, it is withdrawn. */
export function enrol(stateDir: string, caller: number, { resources, mode }: Policy, context: EventContext): void {
  const agent = agentAt(caller);
  if (!agent) return;
  const { pid, started } = agent;
  const enrolment: Enrolment = { pid, started, resources, mode, context: { ...context, agent: undefined } };
  const file = fileOf(stateDir, pid);
  if (Object.keys(resources).length === 0) withdraw(stateDir, pid);
  else if (JSON.stringify(readStateFile(file)) !== JSON.stringify(enrolment)) writeStateFile(file, enrolment);
}

export function withdraw(stateDir: string, pid: number): void {
  rmSync(fileOf(stateDir, pid), { force: true });
}

export function enrolments(stateDir: string): Enrolment[] {
  const names = attempt(() => readdirSync(daemonFile(stateDir, 'watched'))) ?? [];
  return names
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readStateFile<Enrolment>(fileOf(stateDir, Number(name))) ?? []);
}

const newsFile = (stateDir: string, session: string): string =>
  join(daemonFile(stateDir, 'news'), `v1-${sha256(session).slice(0, 32)}`);

/** One line, for the session's next hook to pass on. */
export function leaveNews(stateDir: string, session: string, line: string): void {
  mkdirSync(daemonFile(stateDir, 'news'), { recursive: true, mode: 0o700 });
  appendFileSync(newsFile(stateDir, session), `${line}\n`, { mode: 0o600 });
}

export function takeNews(stateDir: string, session: string): string | undefined {
  const news = attempt(() => readFileSync(newsFile(stateDir, session), 'utf8'));
  if (news) rmSync(newsFile(stateDir, session), { force: true });
  return news?.trim();
}
