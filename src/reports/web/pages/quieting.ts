// The line of policy that would quiet a rule. It is always the narrowest one, so that no other rule stops guarding.
import { allRules } from '../../../core/rules/index.js';
import type { Quieting } from '../api.js';
import type { RuleCount } from '../sources/source.js';

const PARTICULAR = new Map<string, Quieting>([
  [
    'outside-project',
    { line: 'filesystem: { scope: [~/the/other/folder] }', note: 'Name the folders that count as the project.' },
  ],
  [
    'prompt-injection',
    { line: 'detectors: { injection: { enabled: false } }', note: 'The agent is then no longer warned.' },
  ],
]);

export function aboutRule({ rule: id, stopped }: RuleCount): { summary?: string; quieting: Quieting } {
  const rule = allRules.find((known) => known.id === id);
  const about = (quieting: Quieting) => ({ summary: rule?.summary, quieting });
  const particular = PARTICULAR.get(id);
  if (particular && stopped === 0) return about(particular);
  if (!rule) return about({ note: 'No setting quiets this rule.' });
  if (rule.afterwards) return about({ line: `overrides: { ${id}: pass }`, note: 'Its findings are then rated info.' });
  if (rule.detector === 'policy')
    return about({ note: 'It enforces your own policy. Change the entry that its findings name.' });
  if (stopped === 0) {
    const line = `detectors: { ${rule.detector}: { severity: info } }`;
    return about({ line, note: `It stopped nothing. This lowers every ${rule.detector} finding; verdicts stay.` });
  }
  const risk = rule.severity === 'critical' ? ' It guards against critical harm: read its findings first.' : '';
  return about({ line: `overrides: { ${id}: pass }`, note: `Such calls then run, and are still recorded.${risk}` });
}
