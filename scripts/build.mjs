// Bundles every process entry point in src/bin, and the library, into dist/.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { emitDeclarations } from './declarations.mjs';
import { lazyModules } from './lazy-modules.mjs';
import { BANNER, selfContained } from './self-contained.mjs';

const EXTERNAL = ['@photostructure/sqlite', 'koffi', 'pg', 'undici', '@anthropic-ai/sdk'];

// Node starts CommonJS about 10 ms sooner than a module, and the hook pays that on every tool call.
const bundle = (entryPoints, options) =>
  build({
    entryPoints,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external: EXTERNAL,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: "'use strict';const __moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
    // Shows that the file is whole: see src/base/code-cache.ts.
    footer: { js: '// End of bundle.' },
    loader: { '.sh': 'text', '.raw.js': 'text' },
    logLevel: 'warning',
    ...options,
  });

mkdirSync('dist', { recursive: true });
const HOOK = 'src/bin/hook-main.ts';
/** Most runs of the hook need few of these. */
const SELDOM_NEEDED = [
  'src/base/addresses.ts',
  'src/core/rules/decide.ts',
  'src/guard/agents/config.ts',
  'src/guard/agents/codex/app-server.ts',
  'src/guard/agents/codex/trust.ts',
  'src/guard/hook/call.ts',
  'src/guard/judge/plugins.ts',
  'src/runtime/daemon/limits/enrolment.ts',
  'src/runtime/daemon/services.ts',
  'src/core/effects/index.ts',
  'src/core/effects/mcp.ts',
  'src/core/effects/languages/calls.ts',
  'src/state/facts/work.ts',
  'src/core/injection/index.ts',
  'src/guard/hook/checkpoints.ts',
];
const entries = readdirSync('src/bin').map((file) => `src/bin/${file}`);
/** Bundles are read as Latin-1, which is quicker. esbuild escapes all other text, but not regular expressions. */
async function bundleAsAscii(entryPoints, options) {
  const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const { path, text } of (await bundle(entryPoints, { ...options, write: false })).outputFiles)
    writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
}
const SELDOM_IN_RUN = ['src/runtime/sandbox/settings-keys.ts'];
/** What each leaves until it is used. A user waits for these to load. Of `run`, only the supervisor judges commands. */
const AWAITED = {
  'src/bin/curfew-main.ts': [...SELDOM_NEEDED, 'src/base/text-width.ts'],
  'src/bin/run-main.ts': [
    ...SELDOM_NEEDED,
    ...SELDOM_IN_RUN,
    'src/state/checkpoints/index.ts',
    'src/guard/judge/aftermath.ts',
  ],
  'src/bin/run-supervisor.ts': [
    ...SELDOM_NEEDED.filter((file) => !/decide|effects\/index/.test(file)),
    ...SELDOM_IN_RUN,
  ],
};
/** Half of `run-main`, which needs it only to put a connection before a plugin. Even unused code costs time to load. */
const APART = { 'src/bin/run-main.ts': { 'src/core/effects/index.ts': './run-effects.cjs' } };
await bundleAsAscii(entries.filter((entry) => entry !== HOOK && !(entry in AWAITED)));
for (const [entry, seldomNeeded] of Object.entries(AWAITED))
  await bundleAsAscii([entry], { plugins: [lazyModules(seldomNeeded, APART[entry])], minify: true, lineLimit: 500 });
await bundleAsAscii([HOOK], {
  plugins: [lazyModules(SELDOM_NEEDED)],
  // Only src/guard/agents/config.ts needs these, and even unused code costs time to read.
  external: [...EXTERNAL, 'jsonc-parser', 'smol-toml'],
  minify: true,
  lineLimit: 500,
});
// Names are kept, for the stack traces of those who use it.
await bundleAsAscii(['src/index.ts'], {
  plugins: [lazyModules([...SELDOM_NEEDED, 'src/state/checkpoints/index.ts']), selfContained],
  banner: { js: BANNER },
  minifyWhitespace: true,
  lineLimit: 500,
});
// Plugins are ES modules, which only a real `import()` loads.
await bundle(['src/guard/judge/plugin-host.ts'], {
  format: 'esm',
  outExtension: { '.js': '.mjs' },
  supported: {},
  define: {},
  banner: {},
});
// The dashboard's page runs in a browser.
await build({
  entryPoints: [
    { in: 'src/reports/web/client/main.tsx', out: 'app' },
    { in: 'src/reports/web/styles/app.css', out: 'app' },
    { in: 'src/reports/web/client/index.html', out: 'index' },
    { in: 'src/reports/web/client/icon.svg', out: 'icon' },
  ],
  outdir: 'dist/web',
  bundle: true,
  minify: true,
  loader: { '.html': 'copy', '.svg': 'copy' },
  logLevel: 'warning',
});
emitDeclarations('src/index.ts', 'dist/types');
// The command is CommonJS too.
writeFileSync(
  'dist/cli.cjs',
  "#!/usr/bin/env node\nrequire(process.argv[2] === 'run' ? './run.cjs' : './curfew.cjs');\n",
  { mode: 0o755 },
);
// A hook script written by 0.1.0 runs this file when its Node has moved.
writeFileSync('dist/cli.js', "import './cli.cjs';\n");
