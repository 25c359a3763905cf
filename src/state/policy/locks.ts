// A team's policy can lock settings. What any other source says about those can then only tighten.
import { ENFORCED_BY, LOCKABLE } from './compile/lockable.js';
import type { PlacedLayer, Settings, Written } from './layer.js';

/** The keys that a team's layer locks, with those through which they could be got round. */
export function lockedKeys({ locked, overrides }: Settings): string[] {
  const named = locked === true ? LOCKABLE : locked || [];
  if (named.length === 0) return [];
  const rules = [
    ...named.flatMap((key) => ENFORCED_BY[key] ?? /^overrides\.(.+)/.exec(key)?.[1] ?? []),
    ...(named.includes('overrides') ? Object.keys(overrides ?? {}) : []),
  ];
  // Observing switches every rule off, and a detector's switch some.
  const ways = ['mode', ...(rules.length > 0 || named.includes('overrides') ? ['detectors'] : [])];
  return [...new Set([...named, ...ways, ...rules.flatMap((rule) => [`overrides.${rule}`, `grants.${rule}`])])];
}

/** Each trusted layer becomes two: what it may say, and what is locked, which is no longer trusted. */
export function withLocks(layers: readonly PlacedLayer[]): PlacedLayer[] {
  const teams = layers.filter(({ isTeam }) => isTeam);
  return layers.flatMap((layer) => {
    const above = layer.isTeam ? teams.slice(0, teams.indexOf(layer)) : teams;
    const lockers = above.filter(({ settings }) => lockedKeys(settings).length > 0);
    if (!layer.trusted || lockers.length === 0) return layer;
    const keys = new Set(lockers.flatMap(({ settings }) => lockedKeys(settings)));
    const lockedBy = lockers.map(({ name }) => name).join(' and ');
    return [partOf(layer, keys, false), { ...partOf(layer, keys, true), trusted: false, lockedBy }];
  });
}

function partOf(layer: PlacedLayer, keys: ReadonlySet<string>, locked: boolean): PlacedLayer {
  const { overrides, grants, ...sections } = layer.settings;
  const belongs = (section: string, rule?: string): boolean =>
    (keys.has(section) || keys.has(`${section}.${rule}`)) === locked;
  const isWanted = ({ key, index = 0 }: Written): boolean => {
    const [section = '', rule] = key.split('.');
    return belongs(section, section === 'grants' ? grants?.[index]?.rule : rule);
  };
  const settings = {
    ...Object.fromEntries(Object.entries(sections).filter(([section]) => belongs(section))),
    overrides: Object.fromEntries(Object.entries(overrides ?? {}).filter(([rule]) => belongs('overrides', rule))),
    grants: grants?.filter(({ rule }) => belongs('grants', rule)),
  };
  return { ...layer, settings, written: layer.written.filter(isWanted) };
}
