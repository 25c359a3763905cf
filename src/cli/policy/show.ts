import { printable } from '../../base/text.js';
import { runtimeSet } from '../../core/match/runtime.js';
import { defaultPolicy, type Policy } from '../../core/model/policy.js';
import { diskFiles } from '../../state/facts/files.js';
import type { PlacedLayer, Written } from '../../state/policy/layer.js';
import { ignoredIn } from '../../state/policy/merge.js';
import { unreadPolicies } from '../../state/policy/packages.js';
import { explainedErrors, resolvePolicy } from '../../state/policy/resolve.js';
import { commandLine } from '../config-option.js';

const DEFAULTS: readonly Written[] = Object.entries({
  mode: defaultPolicy.mode,
  unattended: defaultPolicy.unattended,
  'detectors.off_task.min_overlap': defaultPolicy.offTaskOverlap,
  'undo.max_call_mb': defaultPolicy.undo.maxCallMb,
  'undo.max_total_mb': defaultPolicy.undo.maxTotalMb,
  'undo.max_age_days': defaultPolicy.undo.maxAgeDays,
}).map(([key, value]) => ({ key, text: String(value), origin: 'default' }));

/** Whether a later single value takes an earlier one's place. */
function replaces(later: Written, earlier: Written, { trusted }: PlacedLayer): boolean {
  if (trusted) return true;
  if (later.key.startsWith('overrides.')) return later.text === 'deny' || earlier.text !== 'deny';
  return !later.key.startsWith('resources.') || Number(later.text) < Number(earlier.text);
}

function entriesInForce(layers: readonly PlacedLayer[]): Written[] {
  let entries = [...DEFAULTS];
  for (const layer of layers) {
    const ignored = new Set(ignoredIn(layer));
    for (const entry of layer.written.filter((one) => !ignored.has(one))) {
      const isSingle = entry.index === undefined && entry.text !== '[]' && entry.key !== 'extends';
      const rival = isSingle ? entries.find(({ key }) => key === entry.key) : undefined;
      if (rival && !replaces(entry, rival, layer)) continue;
      const narrows = !layer.trusted && entry.key.includes('.allow_');
      if (rival) entries = entries.filter((one) => one !== rival);
      entries.push(
        narrows
          ? { ...entry, origin: `${entry.origin} (${layer.lockedBy ? 'locked' : 'untrusted'}: only narrows)` }
          : entry,
      );
    }
  }
  return entries.toSorted((a, b) => a.key.localeCompare(b.key, 'en'));
}

function ignoredLines(layers: readonly PlacedLayer[]): string[] {
  const why = ({ lockedBy, within }: PlacedLayer): string =>
    lockedBy ? `because ${lockedBy} locks it` : within ? "in a package's file" : 'until you run `curfew trust`';
  return layers.flatMap((layer) => {
    const ignored = ignoredIn(layer);
    return ignored.length > 0 ? [printable(`Ignored ${why(layer)}:`), ...entryLines(ignored), ''] : [];
  });
}

function runtimeLines({ logLevel }: Policy): string[] {
  const runtime = runtimeSet('~');
  const lists = {
    run: [...runtime.programs, ...runtime.commands],
    'read and write': [...runtime.devices, ...runtime.agentState],
    'read, under `curfew run`': runtime.systemFiles,
    'connect, under `curfew run`': runtime.modelHosts,
  };
  const lines = Object.entries(lists).map(([use, names]) => `  ${use}: ${names.join(' ')}`);
  return ['Runtime set, which allow lists need not name:', ...lines, '', `Log level: ${logLevel}`];
}

export function show({ json }: { json?: boolean }): void {
  const loaded = resolvePolicy(commandLine());
  const { policy, layers, notices } = loaded;
  const problems = explainedErrors(loaded);
  const entries = entriesInForce(layers);
  const ignored = layers.flatMap(ignoredIn);
  const lines = [...['In force:', ...entryLines(entries), ''], ...ignoredLines(layers), ...runtimeLines(policy)];
  const report = { policy, entries, ignored, runtime: runtimeSet('~'), problems };
  console.log(json ? JSON.stringify(report, null, 2) : lines.join('\n'));
  for (const line of [...notices, ...unreadPolicies(loaded, diskFiles()), ...problems].flatMap((text) =>
    text.split('\n'),
  ))
    console.error(printable(line));
  if (problems.length > 0) process.exitCode = 2;
}

const MAX_ALIGNED = 40;

/** A line for each entry: its key, its value and where it was written. */
export function entryLines(entries: readonly Written[]): string[] {
  const width = (column: 'key' | 'text'): number =>
    entries.reduce((widest, entry) => Math.min(MAX_ALIGNED, Math.max(widest, entry[column].length)), 0);
  const keys = width('key');
  const texts = width('text');
  return entries.map(({ key, text, origin }) => printable(`  ${key.padEnd(keys)}  ${text.padEnd(texts)}  ${origin}`));
}
