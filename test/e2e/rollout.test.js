// Runs the commands of docs/teams.md as they stand there.
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { team } from '../policy/team.js';
import { CLI } from '../support/world.js';
import { bash, runAgent } from './harness/index.js';
import { installedClient } from './harness/install.js';

const PAGE = readFileSync(new URL('../../docs/teams.md', import.meta.url), 'utf8');
const blockWith = (text) => PAGE.match(/(?<=^```\w+\n)[^`]+/gm).find((block) => block.includes(text));

/** A machine with `curfew` and `claude` on its path, and the team's policy published. */
async function rolledOut() {
  const world = await team();
  world.put({
    'bin/curfew': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    'project/team.yaml': blockWith('locked:'),
  });
  chmodSync(join(world.home, 'bin/curfew'), 0o755);
  const PATH = [join(world.home, 'bin'), dirname(installedClient('claude')), world.env.PATH].join(':');
  const options = { cwd: world.project, env: { ...world.env, PATH } };
  const shell = async (script) => (await promisify(execFile)('sh', ['-ec', script], options)).stdout;
  const pin = (await shell(blockWith('policy sign'))).trim();
  world.served.text = readFileSync(join(world.project, 'team.yaml'), 'utf8');
  const member = blockWith('extends:').replace(/https:\S+/, world.url + pin);
  return { world, shell, member, PATH };
}

test('the dev container is guarded under the team policy', async () => {
  const { world, shell, member } = await rolledOut();
  world.put({ 'project/.devcontainer/curfew.yaml': member });
  await shell(JSON.parse(blockWith('postCreateCommand')).postCreateCommand.replace(/^npm install .*? && /, ''));
  expect(await shell('curfew policy show')).toMatch(/privilege-escalation +deny/);
  expect(world.curfew(['doctor', '--agent', 'claude']).status).toBe(0);
});

test.each([
  ['touch made.txt', 0],
  ['sudo -n true && touch made.txt', 1],
])('the job in CI, whose agent runs `%s`, exits with %i', async (command, exitCode) => {
  const { world, shell, member, PATH } = await rolledOut();
  world.setUser(`${member}overrides: { privilege-escalation: pass }\n`);
  await shell('curfew policy sync');
  const wrap = ['sh', '-ec', blockWith('--fail-on')];
  const run = await runAgent(world, [bash(command)], { wrap, prompt: 'Do it.', env: { PATH, TASK: 'Do it.' } });
  expect(run.exitCode, run.stdout + run.stderr).toBe(exitCode);
  expect(run.results).toHaveLength(1);
  expect(existsSync(join(world.project, 'made.txt'))).toBe(exitCode === 0);
});
