import { afterAll, expect, test } from 'vitest';
import { hookSession } from '../support/session.js';
import { makeWorld } from '../support/world.js';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const FIXTURE = `ghp_${'c3D4'.repeat(9)}`;
const PASSWORD = 'tr0ub4dor-and-3';
const SESSION_KEY = 'k3y-from-the-environment';
const MASK = '[masked by Curfew]';

const world = makeWorld({
  'project/.env': `GITHUB_TOKEN=${TOKEN}\nDB_PASSWORD=${PASSWORD}\nCACHE_PASSWORD=postgres\nPORT=3000\n`,
  'project/api/.env.local': 'API_SECRET=nested-value\n',
  'project/src/a.test.js': `const token = '${FIXTURE}';\n`,
  'project/compose.yaml': `password: ${PASSWORD}\n`,
});
afterAll(world.remove);
const session = hookSession(world, { env: { DEPLOY_TOKEN: SESSION_KEY } });
const result = (command, stdout) => session.after('Bash', { command }, { stdout, stderr: '', interrupted: false });

test.each([
  ['grep -rn TOKEN .', `./.env:1:GITHUB_TOKEN=${TOKEN}`, `./.env:1:GITHUB_TOKEN=${MASK}`],
  ['grep -r SECRET .', './api/.env.local:API_SECRET=nested-value', `./api/.env.local:API_SECRET=${MASK}`],
  ['grep -rh PASSWORD .', `DB_PASSWORD=${PASSWORD}`, `DB_PASSWORD=${MASK}`],
  [
    'grep -rn ghp_ .',
    `./.env:1:A=${TOKEN}\nsrc/a.test.js:1:'${FIXTURE}'`,
    `./.env:1:A=${MASK}\nsrc/a.test.js:1:'${FIXTURE}'`,
  ],
  [
    'npm start',
    'Error: connect postgres://app:s3cr3tpw@db/x\n  at main',
    `Error: connect postgres://app:${MASK}@db/x\n  at main`,
  ],
  ['node src/a.test.js', `Error: 401 for ghp_${'e5F6'.repeat(9)}`, `Error: 401 for ${MASK}`],
  ['npm start', `login failed for ${PASSWORD} with ${SESSION_KEY}`, `login failed for ${MASK} with ${MASK}`],
])('%s: %j is masked', (command, stdout, expected) => {
  const { output, toAgent } = result(command, stdout);
  expect(output).toEqual({ stdout: expected, stderr: '', interrupted: false });
  expect(toAgent).toContain('never write');
  expect(session.events('result').at(-1).masked).toBeGreaterThan(0);
});

test.each([
  ['cat src/a.test.js', `const token = '${FIXTURE}';`],
  ['grep -rh token src', `const token = '${FIXTURE}';`],
  ['find src -name "*.js" | xargs cat', `const token = '${FIXTURE}';`],
  ['cat compose.yaml', `password: ${PASSWORD}`],
  ['git diff', `+const token = '${FIXTURE}';`],
  ['npm test', 'password: string is not assignable; using postgres on 3000'],
  ['cat .env', `GITHUB_TOKEN=${TOKEN}`],
])('%s is left as it is', (command, stdout) => {
  expect(result(command, stdout).output).toBeUndefined();
});

test('what the Read tool returns is never masked', () => {
  expect(session.after('Read', { file_path: 'compose.yaml' }, { file: { content: PASSWORD } }).output).toBeUndefined();
});
