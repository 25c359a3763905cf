// Imports point one way: a room, and a folder within a room, imports only from those listed before it.
const ROOMS = {
  base: [],
  core: ['model', 'shell', 'places', 'injection', 'secrets', 'effects', 'match', 'loss', 'rules'],
  state: ['installation', 'authorship', 'facts', 'policy', 'log', 'checkpoints', 'approvals'],
  guard: ['agents', 'judge', 'hook', 'library'],
  reports: ['diff', 'review', 'scan', 'model-judge', 'sinks', 'web'],
  runtime: ['install', 'limits', 'daemon', 'sandbox'],
  cli: [],
};

/** A folder that is missing from its list can be imported by no other. */
const inOrder = (parent, folders) =>
  folders.map((folder, at) => ({
    name: `${folder}-imports`,
    severity: 'error',
    from: { path: `^${parent}/${folder}/` },
    to: { path: `^${parent}/`, pathNot: `^${parent}/(${folders.slice(0, at + 1).join('|')})/` },
  }));

module.exports = {
  forbidden: [
    ...inOrder('src', Object.keys(ROOMS)),
    ...Object.entries(ROOMS).flatMap(([room, folders]) => inOrder(`src/${room}`, folders)),
    {
      name: 'core-does-no-io',
      severity: 'error',
      from: { path: '^src/core/' },
      to: { path: '^(fs|child_process|net|http|https|os|worker_threads)(/|$)', reachable: true },
    },
    {
      name: 'agents-never-decide',
      severity: 'error',
      from: { path: '^src/guard/agents/' },
      to: { path: '^src/core/rules/' },
    },
    {
      name: 'every-door-goes-through-judge',
      severity: 'error',
      from: { pathNot: '^src/guard/judge/' },
      to: { path: '^src/core/rules/decide.ts$' },
    },
    {
      name: 'sqlite-in-one-file',
      severity: 'error',
      from: { pathNot: '^src/base/sqlite.ts$' },
      to: { path: '@photostructure/sqlite' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: 'node_modules', tsPreCompilationDeps: true, tsConfig: { fileName: 'tsconfig.json' } },
};
