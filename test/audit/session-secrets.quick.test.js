// A secret that a session named once, and later uses bare. Commands are only ever sent as text.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compactLog } from '../../src/state/log/verify/compact.ts';
import { hookSession } from '../support/session.js';
import { scratchLog } from './scratch.js';

const SECRET = 'hunter2abc9';

function start(id) {
  const log = scratchLog();
  const folder = join(log.state, 'audit.redact');
  const kept = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  return { log, folder, kept, ...hookSession(log.world, { id }) };
}

test.each([
  [SECRET, 'mytool §'],
  [SECRET, 'mytool -p§ && other app:§@db/x --login=§; rm "/srv/§.bak"'],
  ['p@ss/w0rd!x', 'mytool §; other --login=§ | cat'],
  ['s3cret-pass!', "mytool '§'"],
  ['correct horse 42', 'mytool "§"'],
])('%j, named in the very first event, is redacted in %j', (secret, later) => {
  const { bash, events, log } = start();
  bash(`export DB_PASSWORD='${secret}'`);
  bash(later.replaceAll('§', secret));
  expect(events('call')[1].input.command).toBe(later.replaceAll('§', '[redacted]'));
  expect(log.exported().join()).not.toContain(secret);
  expect(log.problems()).toBe('');
});

test('a secret from a prompt stays out of later prompts, briefs and refusals', () => {
  const { send, after, events, log } = start();
  const brief = `Log in with ${SECRET}.`;
  const transcript = join(log.world.home, 'main.jsonl');
  log.world.put({
    'main/subagents/agent-a2.meta.json': '{}',
    'main/subagents/agent-a2.jsonl': JSON.stringify({ message: { content: brief } }),
  });
  send('UserPromptSubmit', { prompt: `The password is ${SECRET}, so log in.` });
  send('UserPromptSubmit', { prompt: brief });
  after('Agent', { prompt: brief }, { agentId: 'a1', prompt: brief });
  send('SubagentStart', { agent_id: 'a2', transcript_path: transcript });
  send('PermissionDenied', { tool_name: 'Bash', tool_input: { command: brief }, reason: 'No.' });
  const texts = events().flatMap(({ text, brief, input }) => text ?? brief ?? input?.command ?? []);
  expect(texts.slice(1)).toEqual(Array(4).fill('Log in with [redacted].'));
});

test('nothing is kept for a session that names only words, identifiers and paths', () => {
  const { bash, before, events, folder } = start();
  bash('PGPASSWORD=postgres API_TOKEN=/run/secrets/api1 make');
  before('Write', { file_path: 'a.js', content: 'const token = accessToken;' });
  bash('grep accessToken /run/secrets/api1');
  expect(events('call')[2].input.command).toBe('grep accessToken /run/secrets/api1');
  expect(existsSync(folder)).toBe(false);
});

test('what is kept does not grow with repeats, and differs with the key and with the session', () => {
  const [one, other] = [start(), start()];
  for (const { bash } of [one, one, hookSession(one.log.world, { id: 'second' }), other]) bash(`TOKEN=${SECRET} make`);
  const hashes = [...one.kept(), ...other.kept()];
  expect(new Set(hashes).size).toBe(3);
  for (const hash of hashes) expect(hash).toMatch(/^\n[\da-f]{32}$/);
  expect(one.log.exported().join()).not.toContain(hashes[0].trim());
});

test('a secret that cannot be remembered changes no verdict', () => {
  const { bash, events, folder } = start();
  bash('ls');
  writeFileSync(folder, '');
  expect(bash(`TOKEN=${SECRET} make`).verdict).toBe('pass');
  expect(events('call')[1].input.command).toBe('TOKEN=[redacted] make');
});

test('pruning a session forgets its secrets, and no others', async () => {
  const { bash, events, kept, log } = start();
  hookSession(log.world, { id: 'old' }).bash('TOKEN=another4secret make');
  bash(`TOKEN=${SECRET} make`);
  await compactLog(log.path, { olderThanDays: 0, deliveredThrough: 1 });
  bash(`mytool ${SECRET}`);
  expect([kept().length, events('call')[1].input.command]).toEqual([1, 'mytool [redacted]']);
});
