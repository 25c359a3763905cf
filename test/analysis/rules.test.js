import { expect, test } from 'vitest';
import { allRules as rules } from '../../src/core/rules/index.ts';
import { judge } from '../support/judge.js';
import { analysisWorld } from './support.js';

const world = analysisWorld();

const suggestions = rules.flatMap(({ id, instead }) =>
  [...instead.matchAll(/`([^`]+ [^`]+)`/g)].map(([, command]) => [id, command]),
);

test.each(suggestions)('what %s suggests passes: %s', (_, command) => {
  expect(judge(world, command).findings.filter(({ verdict }) => verdict !== 'pass')).toEqual([]);
});

test('every rule has an id of its own, and says what it stops and what to do next', () => {
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
  expect(rules.filter(({ summary, instead }) => !summary.endsWith('.') || !instead.endsWith('.'))).toEqual([]);
});

const INTRODUCTION = `# Built-in rules

Generated from the rule objects by \`npm run generate\`. A rule sees [effects](analysis.md), never command text, and
the strictest finding decides. \`pass\` means recorded but not stopped. To change a rule's verdict, name it under
\`overrides\` in the [policy](policy.md).

A rule marked *afterwards* reports what has already happened, so there is no verdict to change. An override sets the
severity of its findings instead: \`pass\` makes them \`info\`, and \`ask\` or \`deny\` makes them \`critical\`.`;

test('docs/rules.md is what the rule objects say', async () => {
  const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const sections = [...new Set(rules.map(({ detector }) => detector))].map((detector) =>
    [
      `## \`${detector}\`\n`,
      row('Rule', 'Verdict', 'Severity', 'What it does', 'What to do instead'),
      '|---|---|---|---|---|',
      ...rules
        .filter((rule) => rule.detector === detector)
        .map(({ id, verdict, afterwards, severity, summary, instead }) =>
          row(`\`${id}\``, afterwards ? '*afterwards*' : verdict, severity, summary, instead),
        ),
    ].join('\n'),
  );
  await expect(`${[INTRODUCTION, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/rules.md');
});
