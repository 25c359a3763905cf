// Calls that were stopped for the user's word, and the leave that the user has given.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fingerprintOf } from '../../base/hash.js';
import { readStateFile, writeStateFile } from '../../base/state-file.js';
import { DAY_MS } from '../../base/units.js';
import type { Call } from '../../core/model/call.js';
import type { Finding, GrantEntry } from '../../core/model/decision.js';
import type { EventContext, Json } from '../../core/model/event.js';
import { sentences } from '../../core/rules/objections.js';
import { redact, redactJson } from '../../core/secrets/redact.js';

/** Each is a folder. `asked` was put to the user at the agent's own prompt, and `granted` is good for one call. */
const LIFETIME_MS = { waiting: 7 * DAY_MS, asked: 7 * DAY_MS, granted: DAY_MS, session: 30 * DAY_MS, spent: 60_000 };

type Status = keyof typeof LIFETIME_MS;

/** `pid` is the agent's own process, and `caller` the program that ran the hook. */
export type Asker = EventContext & { readonly pid?: number; readonly caller?: number };

/** A finding that stops a call, with the digests of what it puts at stake. */
export interface Objection {
  readonly finding: Finding;
  readonly stakes: readonly string[];
  readonly harmlessToRepeat: boolean;
}

export interface ApprovalRequest {
  readonly id: string;
  readonly at: string;
  readonly asker: Asker;
  readonly tool: string;
  readonly cwd: string;
  /** Redacted. */
  readonly input: Json;
  readonly reasons: readonly string[];
  /** A digest of the exact call. */
  readonly callKey: string;
  readonly stakes: readonly string[];
  /** Absent from a request of 0.1.0, which was for the exact call, and whose stakes are digests of the evidence. */
  readonly verdict?: 'ask' | 'deny';
  /** What `--always` writes. Absent if no grant can say it. */
  readonly grants?: readonly GrantEntry[];
  /** Of a question at the agent's prompt: the call, and the stakes that a yes settles for the session. */
  readonly prompt?: { readonly callId?: string; readonly settles: readonly string[] };
  /** The agent was given what it asked to see with the secrets masked, so it is not waiting. */
  readonly masked?: boolean;
  /** Set on an approval that no other session may spend. */
  readonly inSessionOnly?: boolean;
}

export interface StoppedCall {
  readonly call: Call;
  readonly objections: readonly Objection[];
  readonly asker: Asker;
  /** Values to redact. */
  readonly secrets?: readonly string[];
}

function keyOf({ tool, cwd, input: { description, timeout, ...input }, actions }: Call): string {
  const isShell = actions.some(({ kind }) => kind === 'shell');
  return fingerprintOf([tool, cwd, isShell ? input : { ...input, description, timeout }]).slice(0, 40);
}

const sessionKey = (session: string): string => fingerprintOf(session).slice(0, 40);

const folderOf = (stateDir: string, status: Status): string => join(stateDir, 'approvals', status);

/** A file's name starts with what it is looked up by, so that the others need not be read. */
function store(stateDir: string, status: Status, request: ApprovalRequest): void {
  writeStateFile(join(folderOf(stateDir, status), `${sessionKey(request.asker.session)}.${request.id}.json`), request);
}

/** The requests whose file name holds `part`. Those past their time are deleted on the way. */
function requestsIn(stateDir: string, status: Status, part = ''): { path: string; request: ApprovalRequest }[] {
  const folder = folderOf(stateDir, status);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    // One from the future, after the clock was set back, would otherwise last until then.
    if (stats && Math.abs(Date.now() - stats.mtimeMs) > LIFETIME_MS[status]) rmSync(path, { force: true });
    const request = name.includes(part) && name.endsWith('.json') && readStateFile<ApprovalRequest>(path);
    return request ? [{ path, request }] : [];
  });
}

const listed = (stateDir: string, status: Status, part?: string): ApprovalRequest[] =>
  requestsIn(stateDir, status, part)
    .map(({ request }) => request)
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));

function remove(stateDir: string, statuses: readonly Status[], id: string): void {
  for (const { path } of statuses.flatMap((status) => requestsIn(stateDir, status, `.${id}.`)))
    rmSync(path, { force: true });
}

function covers(request: ApprovalRequest, { call, objections }: StoppedCall): boolean {
  const given = new Set(request.stakes);
  if (request.verdict) return objections.every(({ stakes }) => stakes.every((stake) => given.has(stake)));
  const wasShown = ({ finding: { verdict, rule, evidence } }: Objection): boolean =>
    verdict === 'ask' && given.has(fingerprintOf([rule, evidence]));
  return request.callKey === keyOf(call) && objections.every(wasShown);
}

function requestFor({ call, objections, asker, secrets }: StoppedCall): ApprovalRequest {
  const findings = objections.map(({ finding }) => finding);
  const grants = new Map(findings.flatMap(({ grants = [] }) => grants).map((grant) => [fingerprintOf(grant), grant]));
  return {
    id: randomBytes(4).toString('hex'),
    at: new Date().toISOString(),
    asker,
    tool: call.tool,
    cwd: redact(call.cwd),
    input: redactJson(call.input, secrets),
    reasons: sentences(findings),
    callKey: keyOf(call),
    stakes: [...new Set(objections.flatMap(({ stakes }) => stakes))].sort(),
    verdict: findings.some(({ verdict }) => verdict === 'deny') ? 'deny' : 'ask',
    grants: findings.every((finding) => finding.grants) ? [...grants.values()] : undefined,
  };
}

/** Keeps a refused call for `curfew approve`. Within a session, the same stakes keep their id. */
export function requestApproval(
  stateDir: string,
  stopped: StoppedCall,
  { masked }: Pick<ApprovalRequest, 'masked'> = {},
): { request: ApprovalRequest; isNew: boolean } {
  const fresh = requestFor(stopped);
  const earlier = listed(stateDir, 'waiting', sessionKey(stopped.asker.session)).find(
    ({ stakes }) => stakes.join() === fresh.stakes.join(),
  );
  // What the user may already have been shown under this id stays as it was.
  const request = earlier
    ? { ...earlier, at: fresh.at, asker: fresh.asker, masked: earlier.masked && masked }
    : { ...fresh, masked };
  store(stateDir, 'waiting', request);
  return { request, isNew: !earlier };
}

/** Keeps a question that the agent is about to show, so that its answer can be remembered, or be given for good. */
export function noteQuestion(stateDir: string, stopped: StoppedCall, callId: string | undefined): ApprovalRequest {
  const settles = stopped.objections.flatMap(({ stakes, harmlessToRepeat }) => (harmlessToRepeat ? stakes : []));
  const request = { ...requestFor(stopped), prompt: { callId, settles } };
  store(stateDir, 'asked', request);
  return request;
}

/** Newest first. */
export const waitingRequests = (stateDir: string): ApprovalRequest[] => listed(stateDir, 'waiting');

/** Those that can be approved, and whose id starts so. */
export const requestsWithId = (stateDir: string, start: string): ApprovalRequest[] =>
  (['waiting', 'asked'] as const)
    .flatMap((status) => listed(stateDir, status, `.${start.toLowerCase()}`))
    .filter(({ id }) => id.startsWith(start.toLowerCase()));

export const dismissRequest = (stateDir: string, id: string): void => remove(stateDir, ['waiting', 'asked'], id);

/** Takes the request as it was shown to the user, whatever has been written since. */
export function grantApproval(stateDir: string, request: ApprovalRequest, scope: 'once' | 'session'): void {
  store(stateDir, scope === 'once' ? 'granted' : 'session', request);
  remove(stateDir, ['waiting'], request.id);
}

/** The approvals that have been given and still hold. */
export const standingApprovals = (stateDir: string): { scope: 'once' | 'session'; request: ApprovalRequest }[] => [
  ...listed(stateDir, 'session').map((request) => ({ scope: 'session', request }) as const),
  ...listed(stateDir, 'granted').map((request) => ({ scope: 'once', request }) as const),
];

export const revokeApproval = (stateDir: string, id: string): void => remove(stateDir, ['granted', 'session'], id);

/** Takes out the objections that the user has settled for this session. `hasRun` tells a yes at a prompt from a no. */
export function unsettled(
  stateDir: string,
  { objections, asker }: StoppedCall,
  hasRun: (callId: string) => boolean,
): { open: Objection[]; settledBy?: string } {
  const key = sessionKey(asker.session);
  const needed = new Set(objections.flatMap(({ stakes }) => stakes));
  const settled = new Map<string, string>();
  for (const { id, prompt } of listed(stateDir, 'asked', key)) {
    const stakes = prompt?.settles.filter((stake) => needed.has(stake)) ?? [];
    if (stakes.length > 0 && prompt?.callId && hasRun(prompt.callId)) for (const one of stakes) settled.set(one, id);
  }
  for (const { id, stakes } of listed(stateDir, 'session', key))
    for (const stake of stakes) if (needed.has(stake)) settled.set(stake, id);
  const open = objections.filter(({ stakes }) => !stakes.every((stake) => settled.has(stake)));
  return { open, settledBy: [...settled.values()].at(-1) };
}

/**
 * Spends an approval for one call, if there is one and no more is at stake than the user saw. Returns its id.
 * The run of the hook named by `spender` gets it again, should the daemon die between spending it and answering.
 */
export function useApproval(stateDir: string, stopped: StoppedCall, spender: string): string | undefined {
  const receipt = join(folderOf(stateDir, 'spent'), `${fingerprintOf([keyOf(stopped.call), spender])}.json`);
  const [spent] = listed(stateDir, 'spent', basename(receipt));
  if (spent && covers(spent, stopped)) return spent.id;
  // Any session may spend it, since a headless run has ended by the time the user reads its refusal.
  for (const { path, request } of requestsIn(stateDir, 'granted')) {
    if (!covers(request, stopped) || (request.inSessionOnly && request.asker.session !== stopped.asker.session))
      continue;
    try {
      mkdirSync(folderOf(stateDir, 'spent'), { recursive: true, mode: 0o700 });
      utimesSync(path, new Date(), new Date());
      renameSync(path, receipt);
      return request.id;
    } catch {
      // A parallel call spent it first.
    }
  }
  return undefined;
}
