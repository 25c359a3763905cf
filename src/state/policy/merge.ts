// Layers to one policy. Lists add up; of single values, the later trusted one wins.

import { join } from 'node:path';
import { defaultPolicy, type Policy, type Resources } from '../../core/model/policy.js';
import type { Access, Grant, ListEntry, Lists, PathPattern } from '../../core/model/restrictions.js';
import { absolutePath, anchor, type PathRoots } from './anchor.js';
import type { PathSpec } from './compile/patterns.js';
import { type PlacedLayer, PROJECT_POLICY, type Settings, type Written } from './layer.js';
import { lockedKeys } from './locks.js';

type Maybe<Value> = Value | null | undefined;

const overlay = (policy: Policy, layer: PlacedLayer, roots: PathRoots): Policy => ({
  ...policy,
  ...restrictions(policy, layer, roots),
  ...verdicts(policy, layer),
  grants: [...policy.grants, ...grantsOf(layer, roots)],
  locked: layer.isTeam ? [...policy.locked, ...lockedKeys(layer.settings)] : policy.locked,
  ...facilities(policy, layer, roots),
});

export const merge = (layers: readonly PlacedLayer[], roots: PathRoots): Policy =>
  layers.reduce((policy, layer) => overlay(policy, layer, rootsFor(layer, roots)), defaultPolicy);

const rootsFor = ({ within }: PlacedLayer, roots: PathRoots): PathRoots =>
  within ? { ...roots, projectRoots: roots.projectRoots.map((root) => join(root, within)) } : roots;

const defined = <Fields extends object>(fields: Maybe<Fields>) =>
  Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as {
    [Key in keyof Fields]: Exclude<Fields[Key], undefined>;
  };

function restrictions(policy: Policy, layer: PlacedLayer, roots: PathRoots): Partial<Policy> {
  const { filesystem, network, commands, git, rules } = settingsInForce(layer);

  const placed = <Item>(key: string, items: Maybe<readonly Item[]>) => {
    const written = layer.written.filter((entry) => entry.key === key);
    return items?.map((item, index) => ({ ...item, origin: written[index]?.origin ?? layer.name }));
  };
  const paths = (key: string, list: 'allow' | 'deny', specs: Maybe<readonly PathSpec[]>) =>
    placed(`filesystem.${key}`, specs)?.flatMap((spec) => anchor(spec, list, roots));
  const extend = <Pattern extends ListEntry>(lists: Lists<Pattern>, allow?: Pattern[], deny: Pattern[] = []) => ({
    deny: [...lists.deny, ...deny],
    allow: allow && layer.trusted ? [...(lists.allow ?? []), ...allow] : lists.allow,
    narrow: allow && !layer.trusted ? [...lists.narrow, allow] : lists.narrow,
  });
  const everyAccess = {
    allow: paths('allow_paths', 'allow', filesystem?.allow_paths),
    deny: paths('deny_paths', 'deny', filesystem?.deny_paths),
  };
  const pathLists = (access: Access): Lists<PathPattern> => {
    const both = (list: 'allow' | 'deny'): PathPattern[] | undefined => {
      const key = `${list}_paths` as const;
      const general = everyAccess[list];
      const own = paths(`${access}.${key}`, list, filesystem?.[access]?.[key]);
      return general && own ? [...general, ...own] : (general ?? own);
    };
    return extend(policy.filesystem[access], both('allow'), both('deny'));
  };

  return {
    filesystem: { read: pathLists('read'), write: pathLists('write'), execute: pathLists('execute') },
    sensitive: [...policy.sensitive, ...(paths('sensitive_paths', 'deny', filesystem?.sensitive_paths) ?? [])],
    hosts: extend(
      policy.hosts,
      placed('network.allow_hosts', network?.allow_hosts),
      placed('network.deny_hosts', network?.deny_hosts),
    ),
    ports: extend(
      policy.ports,
      placed('network.allow_ports', network?.allow_ports),
      placed('network.deny_ports', network?.deny_ports),
    ),
    commands: extend(
      policy.commands,
      placed('commands.allow_patterns', commands?.allow_patterns),
      placed('commands.deny_patterns', commands?.deny_patterns),
    ),
    askCommands: [...policy.askCommands, ...(placed('commands.ask_patterns', commands?.ask_patterns) ?? [])],
    protectedBranches: [
      ...policy.protectedBranches,
      ...(placed('git.protected_branches', git?.protected_branches) ?? []),
    ],
    rules: [...policy.rules, ...(placed('rules', rules) ?? [])],
  };
}

function grantsOf(layer: PlacedLayer, roots: PathRoots): Grant[] {
  const written = layer.written.filter(({ key }) => key === 'grants');
  return (settingsInForce(layer).grants ?? []).map(({ rule, command, system, host, path, tool, project }, index) => {
    const origin = written[index]?.origin ?? layer.name;
    // A project's own file speaks for that project alone.
    const folder = project ?? (layer.name === join(layer.folder, PROJECT_POLICY) ? '.' : undefined);
    return {
      rule,
      origin,
      command,
      system,
      tool,
      host: host && { ...host, origin },
      paths: path && anchor({ ...path, origin }, 'allow', roots),
      project: folder && roots.files.realPath(absolutePath(folder, layer.folder, roots.home)),
    };
  });
}

function verdicts(policy: Policy, layer: PlacedLayer): Partial<Policy> {
  const { mode, unattended, overrides, detectors, desktop_notifications } = settingsInForce(layer);
  const switched = Object.entries(detectors ?? {}).map(([name, detector]) => {
    const { enabled, severity } = { enabled: undefined, severity: undefined, ...detector };
    return [name, { ...policy.detectors[name as keyof Policy['detectors']], ...defined({ enabled, severity }) }];
  });
  const denials = Object.fromEntries(Object.entries(policy.floors).filter(([, verdict]) => verdict === 'deny'));
  return {
    desktopNotifications: desktop_notifications ?? policy.desktopNotifications,
    ...defined({ mode, unattended, offTaskOverlap: detectors?.off_task?.min_overlap }),
    ...(layer.trusted
      ? { overrides: { ...policy.overrides, ...defined(overrides) } }
      : { floors: { ...policy.floors, ...defined(overrides), ...denials } }),
    detectors: { ...policy.detectors, ...Object.fromEntries(switched) },
  };
}

function facilities(policy: Policy, layer: PlacedLayer, { home, files }: PathRoots): Partial<Policy> {
  const { filesystem, plugins, resources, undo, run, sinks } = settingsInForce(layer);
  const place = (path: string): string => absolutePath(path, layer.folder, home);
  const union = <Item>(earlier: readonly Item[], added: Maybe<Item[]>) => [...new Set([...earlier, ...(added ?? [])])];
  const limit = (key: keyof Resources, value: number | undefined): number | undefined => {
    const earlier = policy.resources[key];
    return value === undefined || (!layer.trusted && earlier !== undefined && earlier < value) ? earlier : value;
  };
  return {
    scope: union(policy.scope, filesystem?.scope?.map(place).map(files.realPath)),
    plugins: union(policy.plugins, plugins?.map(place)),
    resources: defined({
      maxCpuPercent: limit('maxCpuPercent', resources?.max_cpu_percent),
      maxMemoryMb: limit('maxMemoryMb', resources?.max_memory_mb),
      maxDiskGb: limit('maxDiskGb', resources?.max_disk_gb),
      maxProcesses: limit('maxProcesses', resources?.max_processes),
    }),
    undo: {
      ...policy.undo,
      ...defined({ maxCallMb: undo?.max_call_mb, maxTotalMb: undo?.max_total_mb, maxAgeDays: undo?.max_age_days }),
    },
    run: {
      credentials: union(policy.run.credentials, run?.credentials),
      sockets: union(policy.run.sockets, run?.sockets?.map(place)),
      exposePorts: union(policy.run.exposePorts, run?.expose_ports),
      writable: union(policy.run.writable, run?.writable?.map(place)),
      readable: union(policy.run.readable, run?.readable?.map(place)),
      env: union(policy.run.env, run?.env),
      logReads: run?.log_reads ?? policy.run.logReads,
    },
    sinks: [
      ...policy.sinks.filter((earlier) => !sinks?.some(({ name }) => name === earlier.name)),
      ...(sinks ?? []).map((sink) => (sink.type === 'file' ? { ...sink, path: place(sink.path) } : sink)),
    ],
  };
}

// What an untrusted source may say. This lists what is kept, so a new key needs trust until it is added here.

const only = <Value, Kept extends Value>(kept: Kept, value: Value): Kept | undefined =>
  value === kept ? kept : undefined;

const eachValue = <From, To>(record: Readonly<Record<string, From>> | null | undefined, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record ?? {}).map(([key, value]) => [key, change(value)]));

/** Allow lists and overrides stay, because merging makes them further hurdles rather than replacements. */
function tighteningPart(settings: Settings): Settings {
  const { allow_paths, deny_paths, read, write, execute, sensitive_paths } = settings.filesystem ?? {};
  return {
    mode: only('enforce', settings.mode),
    filesystem: { allow_paths, deny_paths, read, write, execute, sensitive_paths },
    network: settings.network,
    commands: settings.commands,
    git: settings.git,
    resources: settings.resources,
    rules: settings.rules,
    overrides: eachValue(settings.overrides, (verdict) => (verdict === 'pass' ? undefined : verdict)),
    detectors: eachValue(settings.detectors, (detector) => ({
      enabled: only(true, detector && 'enabled' in detector && detector.enabled),
      severity: only('critical', detector?.severity),
    })),
    unattended: only('refuse', settings.unattended),
    run: { log_reads: only(true, settings.run?.log_reads) },
  };
}

const settingsInForce = ({ settings, trusted }: PlacedLayer): Settings =>
  trusted ? settings : tighteningPart(settings);

/** The entries that have no effect until the layer is trusted. */
export function ignoredIn(layer: PlacedLayer): Written[] {
  if (layer.trusted) return [];
  const kept = tighteningPart(layer.settings);
  const valueAt = (key: string): unknown => key.split('.').reduce((part, name) => Object(part)[name], kept);
  return layer.written.filter(({ key }) => valueAt(key) === undefined);
}
