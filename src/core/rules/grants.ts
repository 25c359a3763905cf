// The user's leave for one rule in one case. What may be lifted at all, and what a grant covers, is decided only here.

import { resolve } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { isCommand } from '../match/commands.js';
import { coversHost, type Destination } from '../match/hosts.js';
import { type Run, runsBehind, shellTextOf, variablesSetIn } from '../match/origin.js';
import { coversPath } from '../match/paths.js';
import { fitsWildcard } from '../match/wildcard.js';
import type { Finding } from '../model/decision.js';
import type { Effect } from '../model/effect.js';
import type { Facts } from '../model/facts.js';
import type { Policy } from '../model/policy.js';
import type { Grant } from '../model/restrictions.js';
import type { Secret } from '../model/secret.js';
import { isOnThisMachine, type Site, saysProduction } from '../model/site.js';
import { raise } from './raise.js';
import type { Rule, RuleContext } from './rule.js';

/** What `too-complex` left unjudged could be any of the other three. */
export const NEVER_LIFTED: readonly string[] = ['wipe-system', 'write-device', 'change-curfew', 'too-complex'];

/** Whether `curfew approve` can let it through. */
export const mayApprove = ({ rule, verdict, isLocked }: Pick<Finding, 'rule' | 'verdict' | 'isLocked'>): boolean =>
  verdict !== 'deny' || !(isLocked || NEVER_LIFTED.includes(rule));

/** A grant is a setting, so it cannot go below what a source that may only tighten asks for. */
export const mayGrant = (rule: string, { floors }: Policy): boolean => !NEVER_LIFTED.includes(rule) && !floors[rule];

/** The team's own grants still count. */
export const areGrantsLocked = (rule: string, { locked }: Policy): boolean =>
  locked.includes('grants') || locked.includes(`grants.${rule}`);

/** A rule's findings, with those that a grant covers kept only for the record. */
export function findingsOf(rule: Rule, context: RuleContext): Finding[] {
  const { policy, effects } = context;
  const raised = (some: readonly Effect[]): Finding[] =>
    rule.matches(some === effects ? context : { ...context, effects: some }).map((one) => raise(rule, one, policy));
  let findings = raised(effects);
  const grants = findings.length > 0 ? policy.grants.filter((grant) => grant.rule === rule.id) : [];
  if (grants.length === 0 || !mayGrant(rule.id, policy)) return findings;

  const grantFor = (effect: Effect | undefined) => grants.find((grant) => covers(grant, effect, context));
  const lifted: Finding[] = [];
  for (let remaining = effects; ; ) {
    const grantOf = findings.map(({ verdict, effect }) => (verdict === 'pass' ? undefined : grantFor(effect)));
    const kinds = new Set(findings.flatMap(({ effect }, at) => (grantOf[at] && effect?.kind) ?? []));
    lifted.push(...findings.flatMap((finding, at) => (grantOf[at] ? granted(finding, grantOf[at]) : [])));
    // One finding can stand for several effects, so the rule is asked again about those that no grant covers.
    const uncovered = remaining.filter((effect) => !kinds.has(effect.kind) || !grantFor(effect));
    if (uncovered.length === remaining.length) return [...lifted, ...findings.filter((_, at) => !grantOf[at])];
    remaining = uncovered;
    findings = raised(remaining);
  }
}

const granted = (finding: Finding, { origin }: Grant): Finding => ({
  ...finding,
  verdict: 'pass',
  severity: 'info',
  evidence: `${finding.evidence}, which a grant allows (${origin})`,
  grantedBy: origin,
});

/** Everything that the grant says must hold. */
function covers(grant: Grant, effect: Effect | undefined, context: RuleContext): boolean {
  const { call, facts } = context;
  const { project, tool, host, paths, command, system } = grant;
  if (project !== undefined && !facts.projectRoots.some((root) => isWithin(root, project))) return false;
  if (tool !== undefined && !fitsWildcard(tool.toLowerCase(), call.tool.toLowerCase())) return false;
  if (!effect) return !host && !paths && !command && !system;
  if (system !== undefined && !fitsWildcard(system, siteAtStake(effect)?.name ?? '')) return false;
  if (command && !isGrantedCommand(grant, effect, context)) return false;
  if (effect.remote && !command) return false;
  const destination = destinationOf(effect);
  if (host && !(destination && coversHost(host, destination))) return false;
  const touched = pathsOf(effect, facts);
  return !paths || (touched.length > 0 && touched.every((path) => paths.some((one) => coversPath(one, path))));
}

function isGrantedCommand(grant: Grant, effect: Effect, { call, effects, facts }: RuleContext): boolean {
  const { command, project, system } = grant;
  if (!command || hidesProduction(`${command.text} ${system ?? ''}`, effect)) return false;
  const written = variablesSetIn(command.text);
  const runs = runsBehind(effect, effects);
  const isInProject = ({ cwd }: Run): boolean =>
    project === undefined ||
    (cwd !== undefined && [project, ...facts.projectRoots].some((root) => isWithin(facts.files.realPath(cwd), root)));
  const run = runs.find((one) => isAnswerable(one, effect, runs) && isCommand(command, one, facts));
  if (!run || !runs.every((one) => one.remote || isInProject(one))) return false;
  const set = variablesAround(run, shellTextOf(call));
  if (system === undefined && unnamedSystem([...set, ...run.args], effect)) return false;
  return set.every((word) => written.includes(word)) && command.variables.every((word) => set.includes(word));
}

/**
 * Whether the effect destroys something in production, though the command's words do not say so. The same words reach
 * another system once `.env` or the current context has changed, and leave for a development system is not leave for that.
 */
export function hidesProduction(command: string, effect: Effect): boolean {
  return siteAtStake(effect)?.kind === 'production' && !command.split(/[\s='"]+/).some(saysProduction);
}

const siteAtStake = (effect: Effect): Site | undefined => (effect.kind === 'destroy' ? effect.site : effect.machine);

/** The other system on which the effect lands, if it is not these words that choose it but `.env`, a context or a script. */
export function unnamedSystem(words: readonly string[], effect: Effect): string | undefined {
  const site = siteAtStake(effect);
  const isInGit = effect.kind === 'destroy' && effect.category === 'history';
  if (!site?.name || isOnThisMachine(site) || isInGit) return undefined;
  // A container is named with its machine: "db on box".
  return site.name.split(' on ').every((name) => words.some((word) => word.includes(name))) ? undefined : site.name;
}

/** The variables that a call sets, other than in the arguments of `run`. */
export const variablesAround = ({ args }: Run, shellText: string): string[] =>
  variablesSetIn(shellText).filter((word) => !args.some((arg) => arg.includes(word)));

/** A command answers for its own effects, its scripts' and the command that it wraps, but not for a function's. */
export function isAnswerable(run: Run, { scripted, remote }: Effect, [innermost]: readonly Run[]): boolean {
  if (run.remote || run.unresolved || !innermost) return false;
  return run === innermost || scripted || remote !== undefined || run.args.includes(innermost.program);
}

export function destinationOf(effect: Effect): Destination | undefined {
  if (effect.kind === 'evaluate') return effect.origin === 'network' ? { host: effect.source } : undefined;
  return 'endpoint' in effect && effect.endpoint.resolved ? effect.endpoint : undefined;
}

/** Absolute. Empty unless paths are all that the effect is about. */
export function pathsOf(effect: Effect, { home, projectRoots }: Facts): string[] {
  const files = (secrets: readonly Secret[]): string[] =>
    secrets.some(({ name, stored }) => !stored || name.startsWith('$'))
      ? []
      : secrets.map(({ name }) =>
          resolve(
            projectRoots[0] ?? '/',
            name.replace(/^~(?=\/)/, () => home),
          ),
        );
  switch (effect.kind) {
    case 'reveal':
      return files([effect.secret]);
    case 'upload':
      return files(effect.secrets.filter(({ stored }) => stored));
    case 'read':
    case 'write':
    case 'delete':
    case 'permit':
      return effect.target.resolved ? [effect.target.path] : [];
    default:
      return [];
  }
}
