// The narrowest way for the user to allow what a rule stopped.

import { isWithin } from '../../base/paths.js';
import { shellQuoted } from '../../base/text.js';
import { type Run, runsBehind, shellTextOf } from '../match/origin.js';
import type { Finding, GrantEntry } from '../model/decision.js';
import type { Effect } from '../model/effect.js';
import type { RecordedFinding } from '../model/event.js';
import type { Facts } from '../model/facts.js';
import { display } from '../places/names.js';
import { redact, secretsIn } from '../secrets/redact.js';
import { hasWildcard } from '../shell/patterns.js';
import { effectsBehind } from './approval-scope.js';
import {
  areGrantsLocked,
  destinationOf,
  hidesProduction,
  isAnswerable,
  mayApprove,
  mayGrant,
  pathsOf,
  unnamedSystem,
  variablesAround,
} from './grants.js';
import type { RuleContext } from './rule.js';

const MAX_GRANTS = 10;
const MAX_COMMAND = 300;
/** Anybody can publish or receive on these, so leave for the host is leave for strangers. */
const SHARED_HOST =
  /(^|\.)(github\.com|githubusercontent\.com|gitlab\.com|bitbucket\.org|codeberg\.org|sourceforge\.net|huggingface\.co|jsdelivr\.net|unpkg\.com|esm\.sh|deno\.land|npmjs\.org|pastebin\.com|dropbox\.com|bit\.ly|git\.io|tinyurl\.com|webhook\.site|slack\.com|discord\.com|telegram\.org)$|^(storage\.googleapis\.com|s3[\w.-]*\.amazonaws\.com)$/;

/** Commands for the user's own terminal. */
export interface Remedy {
  /** Lets the call through once. */
  readonly once?: string;
  /** Together they allow this case for good, each by writing one grant. Empty if no grant can say it. */
  readonly always: readonly string[];
}

/** What would allow a recorded finding, given its call's `approvalId`. Undefined if nothing would, or nothing need. */
export function remedyFor(finding: RecordedFinding, approvalId?: string): Remedy | undefined {
  if (finding.verdict === 'pass' || !mayApprove(finding)) return undefined;
  const always = (finding.grants ?? []).map(grantCommand);
  return approvalId || always.length > 0 ? { once: approvalId && `curfew approve ${approvalId}`, always } : undefined;
}

function grantCommand({ rule, ...selectors }: GrantEntry): string {
  const options = Object.entries(selectors).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return ['curfew', 'grant', rule, ...options].map(shellQuoted).join(' ');
}

/** As an item of the policy's `grants`. */
export function grantText(grant: GrantEntry): string {
  const scalar = (text: string): string => (/^[a-z][\w.-]*[.-][\w.-]+$/.test(text) ? text : JSON.stringify(text));
  const fields = Object.entries(grant).flatMap(([key, value]) => (value ? `${key}: ${scalar(value)}` : []));
  return `{ ${fields.join(', ')} }`;
}

/** For this project alone. Undefined if the case cannot be written down without taking in others. */
export function narrowestGrants(finding: Finding, context: RuleContext): GrantEntry[] | undefined {
  const { facts, policy } = context;
  const [root] = facts.projectRoots;
  if (root === undefined || !mayGrant(finding.rule, policy) || areGrantsLocked(finding.rule, policy)) return undefined;
  const effects = effectsBehind(finding, context);
  if (effects.length === 0 || effects.length > MAX_GRANTS) return undefined;
  const project = display({ resolved: true, path: root }, { home: facts.home, projectRoots: [] });
  const secrets = secretsIn(context.call.input);
  const grants = new Map<string, GrantEntry>();
  for (const effect of effects) {
    const selector = selectorOf(effect, context);
    if (!selector || holdsSecret(selector, secrets)) return undefined;
    grants.set(JSON.stringify(selector), { rule: finding.rule, ...selector, project });
  }
  return [...grants.values()];
}

/** A grant is stored and shown, and a redacted one would match nothing. */
export const holdsSecret = (grant: Partial<GrantEntry>, known: readonly string[]): boolean =>
  Object.values(grant).some((value) => value !== undefined && redact(value, undefined, known) !== value);

function selectorOf(effect: Effect, context: RuleContext): Omit<GrantEntry, 'rule'> | undefined {
  const { call, effects, facts } = context;
  const host = destinationOf(effect)?.host;
  const [path, another] = pathsOf(effect, facts).map((one) => display({ resolved: true, path: one }, facts));
  // A path would cover all that is below it, of which such an effect takes only some.
  const isPartial = 'only' in effect && effect.only !== undefined;
  const isPlainPath = path !== undefined && !another && !isPartial && !hasWildcard(path) && !/^[!$"']|[{\\]/.test(path);
  const isPlainHost = host !== undefined && /^[\w.-]+$/.test(host) && !SHARED_HOST.test(host);
  if (!effect.remote && isPlainPath && (isPlainHost || effect.kind !== 'upload'))
    return host ? { host, path } : { path };
  if (!effect.remote && isPlainHost && path === undefined) return { host };

  const runs = runsBehind(effect, effects);
  const run = runs.find((one) => isAnswerable(one, effect, runs));
  // A grant for a tool holds whatever its parameters, so it says just this case only if there are none.
  const isBareTool = call.actions.some(({ kind }) => kind === 'mcp') && Object.keys(call.input).length === 0;
  if (!run) return isBareTool && !effect.remote ? { tool: call.tool } : undefined;
  // The words of `psql shop`, `python3 -` or `ssh box` say nothing of what is fed to them.
  if (!run.ownInput || effect.kind === 'evaluate') return undefined;
  const isInProject = ({ cwd, remote }: Run): boolean =>
    remote !== undefined || facts.projectRoots.some((root) => cwd && isWithin(facts.files.realPath(cwd), root));
  const variables = variablesAround(run, shellTextOf(call));
  const command = [...variables, ...wordsOf(run, facts).map(quoted)].join(' ');
  const system = unnamedSystem([...variables, ...run.args], effect);
  // The new value of a managed secret need not look like one.
  const setsSecret = effect.kind === 'destroy' && effect.category === 'secret';
  const isExact = !/[*\n]|\\[sb]/.test(command) && command.length <= MAX_COMMAND;
  const fits = isExact && !/[*$]/.test(system ?? '') && !setsSecret && !hidesProduction(command, effect);
  return fits && runs.every(isInProject) ? { command, ...(system && { system }) } : undefined;
}

const quoted = (word: string): string => (/^[\w/.@%+:,=-]+$/.test(word) ? word : shellQuoted(word));

function wordsOf({ program, file, args }: Run, facts: Facts): string[] {
  const path = file?.resolved && (file.alias ?? file.path);
  const [root] = facts.projectRoots;
  return [path ? (root && isWithin(path, root) ? `.${path.slice(root.length)}` : path) : program, ...args];
}
