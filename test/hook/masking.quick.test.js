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
  ['cat compose.yaml', `password: ${PASSWORD}`, `password: ${MASK}`],
  ['kubectl get cm -o yaml', `a: ${btoa(TOKEN)}`, `a: ${MASK}`],
  ['docker inspect db', '["POSTGRES_PASSWORD=sunshine", "PORT=5432"]', `["POSTGRES_PASSWORD=${MASK}", "PORT=5432"]`],
  ['ps aux', 'dev 41 mysql -uroot -pHq2Zx8Wm4Lp7 app', `dev 41 mysql -uroot -p${MASK} app`],
  ['cat ~/.zshrc', 'export WIKI_TOKEN="Hq2Zx8Wm4Lp7"', `export WIKI_TOKEN="${MASK}"`],
  ['./show', "{'clientSecret': 'Hq2Zx8Wm4Lp7'}", `{'clientSecret': '${MASK}'}`],
  ['kubectl describe pod', '    DB_PASSWORD:  hunter22', `    DB_PASSWORD:  ${MASK}`],
])('%s: %j is masked', (command, stdout, expected) => {
  const { output, toAgent } = result(command, stdout);
  expect(output).toEqual({ stdout: expected, stderr: '', interrupted: false });
  expect(toAgent).toContain('never write');
  expect(session.events('result').at(-1).masked).toBeGreaterThan(0);
});

test.each([
  ['cat src/a.test.js', `const token = '${FIXTURE}';`],
  ['git diff', `+++ b/src/a.test.js\n+const token = '${FIXTURE}';`],
  [
    'cat src/app.js',
    'const token = getToken2(user);\nconst key = config.oauth2Key;\nAPI_KEY=your-key-here\nMAX_TOKEN=4096',
  ],
  ['aws s3api list-objects', '"NextToken": "Hq2Zx8Wm4Lp7Bn5Tc1Vy"'],
  ['curl localhost:3000/login', '{"token":"Hq2Zx8Wm4Lp7Bn5Tc1Vy"}'],
  ['echo TOKEN=Hq2Zx8Wm4Lp7', 'TOKEN=Hq2Zx8Wm4Lp7'],
  ['npm test', 'password: string is not assignable; using postgres on 3000'],
  ['cat .env', `GITHUB_TOKEN=${TOKEN}`],
])('%s is left as it is', (command, stdout) => {
  expect(result(command, stdout).output).toBeUndefined();
});

test('so is what the Read tool and an MCP tool return', () => {
  const read = session.after('Read', { file_path: 'compose.yaml' }, { type: 'text', file: { content: PASSWORD } });
  expect(read.output).toEqual({ type: 'text', file: { content: MASK } });
  expect(session.after('mcp__db__query', {}, [{ type: 'text', text: PASSWORD }]).output).toEqual([
    { type: 'text', text: MASK },
  ]);
});

test('a secret that arrived in a file during the call was not allowed to be shown', () => {
  const command = 'vercel env pull .env.pulled; cat .env.pulled';
  const other = hookSession(world, { id: 'other' });
  world.put({ 'project/.env.pulled': 'PORT=1\n' });
  expect(other.bash(command).verdict).toBe('pass');
  world.put({ 'project/.env.pulled': 'PULLED=Bn5Tc1Vy9Rd3Hq2Zx8Wm4\n' });
  expect(other.after('Bash', { command }, { stdout: 'PULLED=Bn5Tc1Vy9Rd3Hq2Zx8Wm4' }).output.stdout).toBe(
    `PULLED=${MASK}`,
  );
});
