// Imports point one way. Each folder of the decision path may import only from itself and the folders listed for it.
const MAY_IMPORT = {
  model: [],
  system: ['model'],
  shell: ['model'],
  places: ['model'],
  injection: ['model'],
  effects: ['model', 'shell', 'places'],
  rules: ['model', 'system', 'shell', 'places', 'effects'],
  engine: ['model', 'effects', 'rules'],
  facts: ['model', 'system', 'shell', 'places'],
};

/** Agents' profiles are plain data, which the decision path needs too. */
const PROFILES = '^src/guard/agents/.*profiles?\\.ts$';

const PURE = '^src/(model|shell|places|effects|rules|engine|injection)/';

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: [`^src/(${[folder, ...allowed].join('|')})/`, PROFILES] },
    })),
    {
      name: 'decision-does-no-io',
      severity: 'error',
      from: { path: PURE },
      to: { path: '^(fs|child_process|net|http|https|os|worker_threads)(/|$)', reachable: true },
    },
    {
      name: 'agents-never-decide',
      severity: 'error',
      from: { path: '^src/guard/agents/' },
      to: { path: '^src/(engine|rules)/' },
    },
    {
      name: 'nothing-imports-an-entry-point',
      severity: 'error',
      from: { pathNot: '^src/(cli|bin)/' },
      to: { path: '^src/(cli|bin)/' },
    },
    {
      name: 'sqlite-in-one-file',
      severity: 'error',
      from: { pathNot: '^src/base/sqlite.ts$' },
      to: { path: '@photostructure/sqlite' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { doNotFollow: 'node_modules', tsPreCompilationDeps: true, tsConfig: { fileName: 'tsconfig.json' } },
};
