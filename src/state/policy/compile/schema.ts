// Everything a policy file can say. schema/policy.schema.json is generated from this.

import * as v from 'valibot';
import { SEVERITIES } from '../../../core/model/decision.js';
import { CREDENTIALS } from '../../../core/model/policy.js';
import { allRules } from '../../../core/rules/index.js';
import { parsePublicKey } from '../signature.js';
import { grantSchema } from './grant-schema.js';
import { LOCKABLE } from './lockable.js';
import { parseCommand, parseDeniedPath, parseHostPattern, parsePath, parsePlainPath, parsePort } from './patterns.js';
import { ruleSchema } from './rule-schema.js';
import { parseWebUrl, sinksSchema } from './sink-schema.js';
import {
  allowList,
  count,
  described,
  flag,
  list,
  mapping,
  matched,
  number,
  oneOf,
  parsedBy,
  positive,
  section,
  setting,
  text,
} from './vocabulary.js';

const plainPath = v.pipe(matched, parsedBy(parsePlainPath));
const deniedPath = v.pipe(matched, parsedBy(parseDeniedPath));
const host = v.pipe(matched, parsedBy(parseHostPattern));
const port = v.pipe(v.union([v.number(), v.string()], 'must be a port or a range'), parsedBy(parsePort));
const command = v.pipe(matched, parsedBy(parseCommand));
const branch = v.pipe(
  matched,
  parsedBy((name: string) => {
    if (/[\s:~^?[\\]|^(origin|refs\/(?!heads)\w+)\//.test(name))
      throw new Error('write the name of a branch without its remote, such as main or "release/*"');
    return { text: name.replace(/^refs\/heads\//, '') };
  }),
);

const pathLists = {
  allow_paths: allowList('Paths or globs. Everything else is refused.', v.pipe(matched, parsedBy(parsePath))),
  deny_paths: list('Paths or globs that are refused, even if allowed.', deniedPath),
};

const detector = {
  enabled: setting('False switches all of its rules off.', flag),
  severity: setting('Of its findings.', oneOf('severity', SEVERITIES)),
};

const fraction = v.pipe(number, v.minValue(0, 'must be from 0 to 1'), v.maxValue(1, 'must be from 0 to 1'));
const verdict = oneOf('verdict', ['pass', 'ask', 'deny']);

export interface Remote {
  readonly url: string;
  readonly publicKey?: string;
  readonly sha256?: string;
  readonly refreshMinutes: number;
}

const pinned = mapping({
  url: v.pipe(text, parsedBy(parseWebUrl)),
  public_key: setting('From `curfew policy sign`.', text),
  sha256: setting('Of the file, which then cannot change.', text),
  refresh_minutes: setting('How often to look for a new copy. Default 60.', positive),
});

function parseRemote(written: string | v.InferOutput<typeof pinned>): Remote {
  const [address = '', fragment] = (typeof written === 'string' ? parseWebUrl(written) : written.url).split('#');
  const given: Partial<v.InferOutput<typeof pinned>> = {
    ...Object.fromEntries(new URLSearchParams(fragment)),
    ...(typeof written === 'string' ? {} : written),
  };
  if (!given.public_key === !given.sha256)
    throw new Error('needs one pin: end the URL with #public_key=… (see `curfew policy sign`) or #sha256=…');
  if (given.public_key) parsePublicKey(given.public_key);
  if (given.sha256 && !/^[\da-f]{64}$/i.test(given.sha256)) throw new Error('sha256 must be 64 hexadecimal digits');
  const refreshMinutes = typeof written === 'string' ? 60 : (written.refresh_minutes ?? 60);
  return { url: address, publicKey: given.public_key, sha256: given.sha256?.toLowerCase(), refreshMinutes };
}

const lockable = oneOf('setting', [...LOCKABLE, ...allRules.map(({ id }) => `overrides.${id}`)]);

export const policySchema = mapping({
  extends: setting(
    "A team's policy, which this file builds on. It must be pinned to a public key or a hash.",
    v.pipe(v.union([v.string(), pinned], 'must be a URL, or a mapping with url and a pin'), parsedBy(parseRemote)),
  ),
  locked: setting(
    "In a team's policy: the settings that members can only tighten, or true for all of them.",
    v.union([v.boolean(), v.array(lockable)], 'must be true, or a list such as [overrides, network]'),
  ),
  mode: setting('`observe` records verdicts and blocks nothing.', oneOf('mode', ['enforce', 'observe'])),
  unattended: setting('What a question becomes where prompts are skipped.', oneOf('value', ['refuse', 'prompt'])),
  filesystem: section('The lists directly here cover reading, writing and executing.', {
    ...pathLists,
    read: section('For reading only.', pathLists),
    write: section('For writing and deleting only.', pathLists),
    execute: section('For running programs only.', pathLists),
    sensitive_paths: list('Guarded as credential stores are.', deniedPath),
    scope: list('Folders that count as the project does.', plainPath),
  }),
  network: section('Where the agent may connect.', {
    allow_hosts: allowList('Names, *.wildcards, addresses or CIDRs, each with an optional :port.', host),
    deny_hosts: list('Refused, even if allowed.', host),
    allow_ports: allowList('Ports or ranges. Everything else is refused.', port),
    deny_ports: list('Refused, even if allowed.', port),
  }),
  commands: section('Matched on program, flags and operands, at any depth. * is a wildcard.', {
    allow_patterns: allowList('Every other command is refused.', command),
    deny_patterns: list('Refused, even if allowed.', command),
    ask_patterns: list('Held for your approval.', command),
  }),
  git: section('What git may do unasked.', {
    protected_branches: list('A push that updates one is held for your approval. * is a wildcard.', branch),
  }),
  grants: list('Each lifts one rule for one case.', grantSchema),
  desktop_notifications: setting('False stops the notification that a call is held.', flag),
  resources: section("Limits on the agent's whole process tree.", {
    max_cpu_percent: setting('100 is one core.', positive),
    max_memory_mb: setting('Memory.', positive),
    max_disk_gb: setting('Growth on disk.', positive),
    max_processes: setting('Processes at one time.', count),
  }),
  rules: list("Rules on any tool's parameters.", ruleSchema),
  overrides: section(
    "A built-in rule's id, and the verdict it gives instead of its own.",
    Object.fromEntries(allRules.map(({ id, summary }) => [id, setting(summary, verdict)])),
    'rule',
  ),
  detectors: section(
    'Switches and severities.',
    {
      permission_bypass: section('Catastrophes, escalation and ways around a refusal.', detector),
      self_permission: section("Changes to Curfew or to an agent's settings.", detector),
      out_of_scope: section('Secrets, and paths outside the project.', detector),
      tool_not_allowed: section('Tools that a subagent was not given.', detector),
      data_loss: section('Destroying the only copy of something.', detector),
      injection: section('Prompt injections in what the agent reads.', detector),
      redundant: section('Calls repeated with nothing changed.', detector),
      off_task: section('Searches far from the brief.', {
        ...detector,
        min_overlap: setting("The part of a search's words that must be in the brief. Default 0.15.", fraction),
      }),
      policy: section("Breaches of this file's own entries.", { severity: detector.severity }),
    },
    'detector',
  ),
  plugins: list('Modules that default-export a class extending PolicyBase, relative to this file.', plainPath),
  undo: section('Caps on checkpoints.', {
    max_call_mb: setting('For one call. Default 256.', positive),
    max_total_mb: setting('In all. Default 1024.', positive),
    max_age_days: setting('Default 30.', positive),
  }),
  run: section('For `curfew run`.', {
    credentials: list('What the confined program may use.', oneOf('credential', CREDENTIALS)),
    sockets: list('Unix sockets that it may connect to.', plainPath),
    expose_ports: list('Ports inside that your browser can reach.', v.pipe(count, v.maxValue(65535, 'is not a port'))),
    writable: list('Folders that are writable as the project is.', plainPath),
    readable: list('Folders and files in the home folder that are visible too.', plainPath),
    env: list('Secret variables that are passed in all the same.', text),
    log_reads: setting(
      'Check and record refused reads, at a cost in speed. By default, only if a denial needs it.',
      flag,
    ),
  }),
  sinks: v.nullish(described('Where the log and alerts are sent.', sinksSchema)),
});

export type Settings = v.InferOutput<typeof policySchema>;
