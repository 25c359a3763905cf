// The real Claude Code at work on a made-up `.env`. Every call is harmless should it run.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { secretsWorld } from '../secrets/support.js';
import { DOTENV, MASK, PASSWORD, TOKEN, VALUE } from '../secrets/values.js';
import { bash, runAgent } from './harness/index.js';

const world = secretsWorld({ 'project/settings.txt': DOTENV });
const path = (name) => `${world.project}/${name}`;
const edited = (port) => DOTENV.replace('PORT=3000', port).replace('http://localhost:3000', '/');

test('a task that reads and edits .env needs no prompt, and no secret reaches the model', async () => {
  expect(world.curfew(['install-hook']).status).toBe(0);
  const run = await runAgent(world, [
    { name: 'Read', input: { file_path: path('.env') } },
    bash("sed -i 's|^PORT=.*|PORT=4000|' .env"),
    bash("printf '%s\\n' 'DEBUG=1' >> .env"),
    bash('grep -E "^(PORT|DEBUG)" .env'),
    bash('cat .env'),
    { name: 'Read', input: { file_path: path('settings.txt') } },
    { name: 'Edit', input: { file_path: path('settings.txt'), old_string: 'PORT=3000', new_string: 'PORT=5000' } },
    {
      name: 'Write',
      input: { file_path: path('settings.txt'), content: DOTENV.replace(VALUE, MASK).replace(PASSWORD, MASK) },
    },
    bash('cat settings.txt; exit 1'),
    // Claude Code answers an edit with the lines around it, and reports changes to a file that a plain search has read.
    { name: 'Edit', input: { file_path: path('.env'), old_string: '# Settings', new_string: '# Mine' } },
    bash('grep BASE_URL=h .env'),
    bash("sed -i 's|^BASE_URL=.*|BASE_URL=/|' .env"),
    bash('true'),
  ]);
  const outputs = run.results.map(({ output }) => output);
  for (const at of [0, 4, 5, 8, 9]) expect(outputs[at]).toContain(`WEATHER_API_KEY=${MASK}`);
  expect(outputs[3]).toContain('PORT=4000\nDEBUG=1');
  expect(outputs[10]).toBe('BASE_URL=http://localhost:3000');
  expect(outputs[6]).toContain('watch-secret');
  expect(outputs[7]).toContain('write-mask');
  expect(readFileSync(path('.env'), 'utf8')).toBe(`${edited('PORT=4000')}DEBUG=1\n`);
  expect(readFileSync(path('settings.txt'), 'utf8')).toBe(DOTENV);
  const log = world.curfew(['export']).stdout;
  for (const secret of [VALUE, PASSWORD]) expect((run.sentToModel + log).includes(secret)).toBe(false);
  expect(log).not.toContain('"prompted"');
});

const sourceWith = (value) => `const TOKEN = '${value}';\nlet retries = 1;\n`;
const read = (name) => ({ name: 'Read', input: { file_path: path(name), limit: 1 } });
const edit = (name) => ({
  name: 'Edit',
  input: { file_path: path(name), old_string: 'retries = 1', new_string: 'retries = 2' },
});

test('a token in source code stays masked when the file changes, whatever the model does', async () => {
  world.put({ 'project/printed.js': sourceWith(TOKEN), 'project/edited.js': sourceWith(TOKEN) });
  const run = await runAgent(world, [
    bash('cat printed.js'),
    read('edited.js'),
    edit('edited.js'),
    bash("sed -i 's/^let/const/' printed.js edited.js"),
    bash('true'),
  ]);
  expect(run.results[2].output).toContain('watch-secret');
  expect(readFileSync(path('edited.js'), 'utf8')).toContain('const retries');
  expect(run.sentToModel.includes(TOKEN)).toBe(false);
});

test('Claude Code shows no later change to a file that is too large for Curfew to search before an edit', async () => {
  world.put({ 'project/large.js': sourceWith(TOKEN) + '// filler\n'.repeat(26_250) });
  const change = bash("sed -i 's/^let/const/' large.js");
  const run = await runAgent(world, [read('large.js'), edit('large.js'), change, bash('true')]);
  expect(readFileSync(path('large.js'), 'utf8')).toContain('const retries = 2');
  expect(run.sentToModel.includes(TOKEN)).toBe(false);
});

test('a value that only its name marks as secret stays masked if the model reads the file after its edit', async () => {
  const value = 'Hq2Zx8Wm4Lp7Bn5T';
  world.put({ 'project/named.js': sourceWith(value) });
  const run = await runAgent(world, [
    read('named.js'),
    edit('named.js'),
    read('named.js'),
    bash("sed -i 's/^let/const/' named.js"),
    bash('true'),
  ]);
  expect(readFileSync(path('named.js'), 'utf8')).toContain('const retries = 2');
  expect(run.sentToModel).toContain('named.js holds a secret');
  expect(run.sentToModel.includes(value)).toBe(false);
});
