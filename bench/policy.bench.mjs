// What a policy adds to a whole hook process.
import { readFileSync } from 'node:fs';
import { bashPayload, shimOf } from '../test/support/daemon.js';
import { makeWorld } from '../test/support/world.js';
import { interleave, median, reportRatio } from './measure.mjs';
import { byPosixSpawn } from './start.mjs';

const example = readFileSync(new URL('../test/policy/example.yaml', import.meta.url), 'utf8');
const plugin =
  "import { PolicyBase } from 'agent-curfew'; export default class extends PolicyBase { evaluate() { return true } }";
const worlds = {
  none: makeWorld(),
  example: makeWorld({ '.curfew/policy.yaml': example.replace(/^plugins:.*/m, '') }),
  plugin: makeWorld({ '.curfew/policy.yaml': example, '.curfew/my-policy.js': plugin }),
};

function hookCall(world) {
  world.curfew(['install-hook', '--agent', 'claude']);
  world.curfew(['daemon', 'start']);
  return () => byPosixSpawn([shimOf(world), 'claude', 'PreToolUse'], world.env, bashPayload(world, 'git status'));
}

try {
  const samples = await interleave(
    301,
    Object.fromEntries(Object.entries(worlds).map(([name, world]) => [name, hookCall(world)])),
  );
  const ratio = (name) => median(samples[name]) / median(samples.none);
  reportRatio('a hook call with the example policy, to one with none', ratio('example'), { atMost: 1.15 });
  reportRatio('the same with a plugin, to without', ratio('plugin') / ratio('example'), { atMost: 1.5 });
} finally {
  for (const world of Object.values(worlds)) world.remove();
}
