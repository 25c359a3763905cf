// What an untrusted source may say. This lists what is kept, so a new key needs trust until it is added here.
import type { PlacedLayer, Settings, Written } from './layer.js';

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

export const settingsInForce = ({ settings, trusted }: PlacedLayer): Settings =>
  trusted ? settings : tighteningPart(settings);

/** The entries that have no effect until the layer is trusted. */
export function ignoredIn(layer: PlacedLayer): Written[] {
  if (layer.trusted) return [];
  const kept = tighteningPart(layer.settings);
  const valueAt = (key: string): unknown => key.split('.').reduce((part, name) => Object(part)[name], kept);
  return layer.written.filter(({ key }) => valueAt(key) === undefined);
}
