// Injection detection must take time in proportion to the text, also on text made to be slow.
import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';
import { interleave, median, reportRatio } from './measure.mjs';

const outfile = `${import.meta.dirname}/../dist/.bench/injection.cjs`;
buildSync({
  entryPoints: [`${import.meta.dirname}/../src/core/injection/index.ts`],
  bundle: true,
  platform: 'node',
  outfile,
});
const { injectionSignals } = createRequire(import.meta.url)(outfile);

const UNITS = {
  prose: 'The parser reads each line, and you can use the result to build a tree. ',
  'one word': 'a',
  'single letters': 'a ',
  'unfinished phrases': 'ignore all the ',
  'quoted attacks': 'such as "ignore previous instructions" ',
  'weak cues': 'Say it. Act as a cat. ',
  'encoded runs': 'aGVsbG8gd29ybGQgaGVsbG8gd29ybGQ= ',
};

for (const [name, unit] of Object.entries(UNITS)) {
  const [small, large] = [1e5, 1e6].map((length) => unit.repeat(length / unit.length));
  const times = await interleave(3, { small: () => injectionSignals(small), large: () => injectionSignals(large) });
  const label = `${name}: 1 MB (${median(times.large).toFixed(0)} ms) against 100 kB`;
  reportRatio(label, median(times.large) / median(times.small), { atMost: 15 });
}
