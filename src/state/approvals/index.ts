// Calls that were refused because nobody could be asked, and the user's leave for one of them to run once.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprintOf } from '../../base/hash.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import type { Call } from '../../core/model/call.js';
import type { Finding } from '../../core/model/decision.js';
import type { EventContext, Json } from '../../core/model/event.js';
import { objections, sentence } from '../../core/rules/objections.js';
import { redact, redactJson } from '../../core/secrets/redact.js';

const DAY_MS = 86_400_000;
const LIFETIME_MS = { waiting: 7 * DAY_MS, granted: DAY_MS, spent: 60_000 };

type Status = keyof typeof LIFETIME_MS;

/** `pid` is the agent's own process. */
export type Asker = EventContext & { readonly pid?: number };

export interface ApprovalRequest {
  readonly id: string;
  readonly at: string;
  readonly asker: Asker;
  readonly tool: string;
  readonly cwd: string;
  /** Redacted. */
  readonly input: Json;
  readonly reasons: readonly string[];
  /** Digests of the exact call, and of each thing that was at stake. */
  readonly callKey: string;
  readonly stakes: readonly string[];
}

/** Not tied to a session: a headless run has ended by the time the user reads its refusal. */
function keyOf({ tool, cwd, input: { description, timeout, ...input }, actions }: Call): string {
  const isShell = actions.some(({ kind }) => kind === 'shell');
  return fingerprintOf([tool, cwd, isShell ? input : { ...input, description, timeout }]).slice(0, 40);
}

const objectionDigests = (findings: readonly Finding[]): string[] =>
  objections(findings).map(({ rule, evidence }) => fingerprintOf([rule, evidence]));

const folderOf = (stateDir: string, status: Status): string => join(stateDir, 'approvals', status);

/** The requests whose file name starts so. Those past their time are deleted on the way. */
function requestsIn(stateDir: string, status: Status, prefix = ''): { path: string; request: ApprovalRequest }[] {
  const folder = folderOf(stateDir, status);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    // One from the future, after the clock was set back, would otherwise last until then.
    if (stats && Math.abs(Date.now() - stats.mtimeMs) > LIFETIME_MS[status]) rmSync(path, { force: true });
    const request = name.startsWith(prefix) && name.endsWith('.json') && readStateFile<ApprovalRequest>(path);
    return request ? [{ path, request }] : [];
  });
}

const covers = (request: ApprovalRequest, findings: readonly Finding[]): boolean =>
  objectionDigests(findings).every((stake) => request.stakes.includes(stake));

/** Returns the id for `curfew approve`. The same call with the same stakes keeps its id. */
export function requestApproval(
  stateDir: string,
  call: Call,
  findings: readonly Finding[],
  asker: Asker,
  secrets?: readonly string[],
): string {
  const callKey = keyOf(call);
  const earlier = requestsIn(stateDir, 'waiting', callKey).find(({ request }) => covers(request, findings))?.request;
  const id = earlier?.id ?? randomBytes(4).toString('hex');
  const reasons = earlier?.reasons ?? objections(findings).map(sentence);
  const stakes = earlier?.stakes ?? objectionDigests(findings);
  const shown = { tool: call.tool, cwd: redact(call.cwd), input: redactJson(call.input, secrets), reasons };
  writeStateFile(join(folderOf(stateDir, 'waiting'), `${callKey}.${id}.json`), {
    id,
    at: new Date().toISOString(),
    asker,
    ...shown,
    callKey,
    stakes,
  });
  return id;
}

/** Newest first. */
export const waitingRequests = (stateDir: string): ApprovalRequest[] =>
  requestsIn(stateDir, 'waiting')
    .map(({ request }) => request)
    .sort((a, b) => b.at.localeCompare(a.at));

/** Takes the request as it was shown to the user, whatever has been written since. */
export function grantApproval(stateDir: string, request: ApprovalRequest): void {
  const name = `${request.callKey}.${request.id}.json`;
  writeStateFile(join(folderOf(stateDir, 'granted'), name), request);
  rmSync(join(folderOf(stateDir, 'waiting'), name), { force: true });
}

/**
 * Spends the user's approval of this call, if there is one and no more is at stake than they saw. Returns its id.
 * The run of the hook named by `spender` gets it again, should the daemon die between spending it and answering.
 */
export function useApproval(
  stateDir: string,
  call: Call,
  findings: readonly Finding[],
  spender = randomBytes(16).toString('hex'),
): string | undefined {
  const receipt = `${fingerprintOf([keyOf(call), spender])}.json`;
  const [spent] = requestsIn(stateDir, 'spent', receipt);
  if (spent && covers(spent.request, findings)) return spent.request.id;
  for (const { path, request } of requestsIn(stateDir, 'granted', keyOf(call))) {
    if (!covers(request, findings)) continue;
    try {
      mkdirSync(folderOf(stateDir, 'spent'), { recursive: true, mode: 0o700 });
      utimesSync(path, new Date(), new Date());
      renameSync(path, join(folderOf(stateDir, 'spent'), receipt));
      return request.id;
    } catch {
      // A parallel call spent it first.
    }
  }
  return undefined;
}
