// Rules that apply the lists and limits in the user's policy.

import { resolve } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { programs } from '../effects/programs/index.js';
import { listed } from '../loss/wording.js';
import { ANY_BRANCH, branchesUpdatedBy } from '../match/branches.js';
import { allowsCommand, deniesCommand } from '../match/commands.js';
import { networkRefusal } from '../match/hosts.js';
import { denial, deniedBy, isRestricted, omission } from '../match/lists.js';
import { blocks, concerns, meets, reasonOf } from '../match/parameters.js';
import { coversPath } from '../match/paths.js';
import { runtimeSet } from '../match/runtime.js';
import { accessOf, overlap, TOUCHING, type Touch, touchesOf } from '../match/touches.js';
import { fitsWildcard } from '../match/wildcard.js';
import type { Call } from '../model/call.js';
import type { Facts } from '../model/facts.js';
import type { CommandPattern, Lists, PathPattern } from '../model/restrictions.js';
import { defineRule, type Match, type Rule } from './rule.js';

/** What a program that Curfew does not know does with a file is unknown, but it will at least read it. */
const policyArgument = defineRule({
  id: 'policy-argument',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: 'Stops a path that the policy denies reading from being handed to a program that Curfew does not know.',
  instead: 'Leave that path out, or ask the user to allow it.',
  on: ['run'],
  check({ program, args, cwd, remote }, { policy, facts: { files, home } }) {
    const { deny } = policy.filesystem.read;
    if (deny.length === 0 || remote || programs.has(program) || runtimeSet(home).commands.includes(program)) return;
    // A bare word is more likely a subcommand than the folder of the same name.
    for (const word of args.map((arg) => arg.replace(/^--?[\w-]+=/, '')).filter((arg) => /[./]/.test(arg))) {
      const path = resolve(cwd ?? '/', word);
      if (!files.kind(path)) continue;
      const pattern = deny.find((one) => coversPath(one, path) || coversPath(one, files.realPath(path)));
      if (pattern) return `hands ${program} ${path}, ${deniedBy(pattern).why}`;
    }
    return undefined;
  },
});

const MAX_SHOWN = 160;

const policyCommand = defineRule({
  id: 'policy-command',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's command patterns, at any depth.",
  instead: 'Use a command that the policy allows, or ask the user to run this one.',
  on: ['run', 'unknown'],
  check(effect, { policy: { commands }, facts }) {
    if (!isRestricted(commands)) return undefined;
    if (effect.kind === 'unknown') {
      const unsure = omission(commands, () => undefined);
      return (
        unsure && {
          verdict: unsure.verdict,
          evidence: `${effect.what}, and so cannot be checked against the policy's allowed commands`,
        }
      );
    }
    const mightAllow = (pattern: CommandPattern): boolean =>
      effect.unresolved === 'program' ||
      (effect.unresolved === 'args' && fitsWildcard(pattern.program, effect.program));
    const allows = (pattern: CommandPattern): boolean | undefined =>
      allowsCommand(pattern, effect, facts) || (mightAllow(pattern) ? undefined : false);
    const refusal =
      denial(commands, (pattern) => deniesCommand(pattern, effect, facts)) ??
      (runtimeSet(facts.home).commands.includes(effect.program) ? undefined : omission(commands, allows));
    const line = [effect.program, ...effect.args].join(' ').slice(0, MAX_SHOWN);
    return refusal && { verdict: refusal.verdict, evidence: `runs "${line}", ${refusal.why}` };
  },
});

const policyAsk = defineRule({
  id: 'policy-ask',
  detector: 'policy',
  severity: 'high',
  verdict: 'ask',
  summary: "Asks before a command that the policy's `ask_patterns` list, at any depth.",
  instead: 'The user wants a say in this command, so do not look for another way to the same end.',
  on: ['run'],
  check(effect, { policy, facts }) {
    const pattern = policy.askCommands.find((one) => deniesCommand(one, effect, facts));
    if (!pattern) return undefined;
    const line = [effect.program, ...effect.args].join(' ').slice(0, MAX_SHOWN);
    return `runs "${line}", which the policy asks about (${pattern.origin})`;
  },
});

const protectedBranch = defineRule({
  id: 'protected-branch',
  detector: 'policy',
  severity: 'high',
  verdict: 'ask',
  summary: "Asks before a push that updates or deletes one of the policy's `git.protected_branches`.",
  instead:
    'Push to a branch of your own, as `git push origin HEAD:refs/heads/my-change` does, and propose it from there.',
  on: ['share'],
  check(effect, { policy: { protectedBranches }, effects, facts }) {
    if (protectedBranches.length === 0) return undefined;
    const branches = branchesUpdatedBy(effect, effects, facts);
    const hits = branches.flatMap((branch) => {
      const entry = protectedBranches.find(({ text }) => branch !== ANY_BRANCH && fitsWildcard(text, branch));
      return entry ? `${branch} (${entry.origin})` : [];
    });
    if (hits.length > 0) return `pushes to the protected branch ${listed(hits)}`;
    if (branches.includes(ANY_BRANCH)) return 'pushes to a branch that cannot be established, and may be protected';
  },
});

/** A guard that is off must never look on, and a policy that cannot be read guards nothing. */
const policyIncomplete: Rule = {
  id: 'policy-incomplete',
  detector: 'policy',
  severity: 'high',
  verdict: 'ask',
  summary: 'Asks about every call while a policy is broken and has no earlier valid version.',
  instead: 'Tell the user that the policy needs correcting.',
  matches: ({ policy }) => (policy.incomplete ? [`cannot be checked against the policy: ${policy.incomplete}`] : []),
};

const policyNetwork = defineRule({
  id: 'policy-network',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's lists of hosts and ports.",
  instead: 'Use a host that the policy allows, written out in full, or ask the user to allow this one.',
  on: ['connect', 'upload'],
  check({ endpoint: { host, port, resolved } }, { policy }) {
    const refusal = networkRefusal(policy, { host: resolved ? host : undefined, port });
    if (!refusal) return undefined;
    const place = port === undefined ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return { verdict: refusal.verdict, evidence: `connects to ${place}, ${refusal.why}` };
  },
});

/** One rule serves every agent: each command of a shell tool is a call of `Bash` too, and an MCP tool `mcp__server__name`. */
const readingsOf = ({ tool, input, actions }: Call): Pick<Call, 'tool' | 'input'>[] => [
  { tool, input },
  ...actions.flatMap((action) => {
    if (action.kind === 'shell') return { tool: 'Bash', input: { ...input, command: action.command } };
    return action.kind === 'mcp' ? { tool: `mcp__${action.server}__${action.name}`, input } : [];
  }),
];

const policyParameters: Rule = {
  id: 'policy-parameters',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's `rules:` on the parameters of any tool.",
  instead: 'Keep to that rule, or ask the user to change it.',
  matches({ call, policy }) {
    const readings = readingsOf(call);
    return policy.rules
      .filter((rule) => readings.some(({ tool, input }) => concerns(rule, tool) && meets(rule, input)))
      .map((rule) => ({
        evidence: `meets a rule of the policy: ${reasonOf(rule)} (${rule.origin})`,
        ...(blocks(rule) ? { verdict: rule.verdict } : { verdict: 'pass', severity: 'info' }),
      }));
  },
};

function inRuntimeSet({ access, target }: Touch, { home, files }: Facts): boolean {
  if (!target.resolved) return false;
  const { programs, devices, agentState } = runtimeSet(home);
  const places = access === 'execute' ? programs : [...devices, ...agentState];
  return places.some((place) => isWithin(target.path, files.realPath(place)));
}

function objection(touch: Touch, lists: Lists<PathPattern>, facts: Facts): Exclude<Match, string> | undefined {
  const { verb, target } = touch;
  for (const pattern of lists.deny) {
    const path = overlap(touch, pattern, facts);
    if (path) return { verdict: 'deny', evidence: `${verb} ${path}, ${deniedBy(pattern).why}` };
  }
  const allows = (pattern: PathPattern): boolean | undefined => {
    if (target.resolved) return coversPath(pattern, target.path);
    return (target.within !== undefined && coversPath(pattern, target.within)) || undefined;
  };
  const refusal = omission(lists, allows);
  if (!refusal || inRuntimeSet(touch, facts)) return undefined;
  return {
    verdict: refusal.verdict,
    evidence: `${verb} ${target.resolved ? target.path : target.text}, ${refusal.why}`,
  };
}

const policyPath = defineRule({
  id: 'policy-path',
  detector: 'policy',
  severity: 'high',
  verdict: 'deny',
  summary: "Enforces the policy's lists of paths to read, write and execute.",
  instead: 'Name only paths that the policy allows, written out in full, or ask the user to allow this one.',
  on: TOUCHING,
  check(effect, { policy, facts }) {
    const lists = policy.filesystem[accessOf(effect)];
    if (!isRestricted(lists)) return undefined;
    return touchesOf(effect, facts)
      .map((touch) => objection(touch, lists, facts))
      .find(Boolean);
  },
});

/** As with a credential store, listing names and handing the file to a program made for it both pass. */
const sensitivePath = defineRule({
  id: 'sensitive-path',
  detector: 'out_of_scope',
  severity: 'critical',
  verdict: 'deny',
  summary: 'Stops reading or changing the paths that the policy lists under `sensitive_paths`.',
  instead: 'Carry on without it, or ask the user for what you need from it.',
  on: ['read', 'write', 'delete', 'permit'],
  check(effect, { policy, facts }) {
    if (effect.kind === 'read' && effect.takes !== 'content') return undefined;
    const [touch] = touchesOf(effect, facts);
    if (!touch) return undefined;
    for (const pattern of policy.sensitive) {
      const path = overlap(touch, pattern, facts);
      if (path) return `${touch.verb} ${path}, which the policy marks as sensitive (${pattern.origin})`;
    }
    return undefined;
  },
});

export const policyRules: readonly Rule[] = [
  policyIncomplete,
  policyPath,
  policyArgument,
  policyNetwork,
  policyCommand,
  policyAsk,
  protectedBranch,
  policyParameters,
  sensitivePath,
];
