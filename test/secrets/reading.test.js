// Commands here are only ever judged, except the edits that Curfew itself suggests.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { secretSettingsIn } from '../../src/core/secrets/settings.ts';
import { expectVerdicts } from '../analysis/support.js';
import { judge } from '../support/judge.js';
import { hookSession } from '../support/session.js';
import { secretsWorld } from './support.js';
import { DOTENV, MASK, PASSWORD, PRIVATE_KEY, TOKEN, VALUE } from './values.js';

const world = secretsWorld(
  {
    '.npmrc': `registry=https://registry.example.com/\n//registry.example.com/:_authToken=${TOKEN}\n`,
    '.yarnrc.yml': 'npmRegistryServer: "https://registry.example.com"\n',
    '.aws/config': '[default]\nregion = eu-west-1\nsso_account_id = 123456789012\n',
    '.aws/credentials': '[default]\n',
    '.docker/config.json': '{"auths":{"ghcr.io":{}},"credsStore":"desktop"}',
    '.m2/settings.xml': `<server><id>nexus</id><password>${PASSWORD}</password></server>`,
    '.zshrc': 'export PATH=$HOME/bin:$PATH\nexport WIKI_TOKEN=Qm7Xw2Lp9Zr4Tn6B\n',
    'project/settings.txt': DOTENV,
    'project/secrets.json': JSON.stringify({ project: 'shop', password: PASSWORD }),
    'project/tls.pem': PRIVATE_KEY,
    'project/windows.env': `\ufeffPORT=1\r\napi_key="${VALUE}"\r\n`,
  },
  {
    committed: {
      'project/.env.production': 'API_KEY=your-key-here\nDB=postgres://app:${DB_PASSWORD}@db/app\nJWT_SECRET=\n',
    },
  },
);
const grep = (pattern, more) => ({ kind: 'search', path: '.env', pattern, showsContent: true, ...more });

expectVerdicts(world, {
  pass: [
    'grep PORT .env',
    'grep -in "port\\|^base_url" .env windows.env',
    'cat .env | grep -w PORT',
    'grep -A1 PORT .env',
    'grep -v -e KEY -e DATABASE .env',
    'grep NOTHING_LIKE_IT .env',
    'head -2 .env',
    "grep -rn ^PORT --include='.env*' .; git grep --no-index PORT -- .env",
    "sed -n '/^PORT=/p' .env; awk -F= '/^PORT/ {print $2}' .env",
    'jq -r .project secrets.json',
    'grep ^registry ~/.npmrc',
    'cat ~/.aws/config ~/.yarnrc.yml ~/.docker/config.json .env.production',
    'source .env.production; env',
    grep('^PORT='),
  ],
  'ask print-secret': [
    'grep -i key .env',
    'grep localhost .env',
    `grep ${VALUE.slice(0, 4)} .env`,
    'grep -A2 PORT .env',
    'grep -v PORT .env',
    "grep -E 'P(O|A)RT|(x|y)*' .env",
    "tr '\\n' ' ' < .env | grep PORT",
    'tail -1 .env',
    'grep KEY .env | head -1',
    'jq .password secrets.json',
    'cat windows.env',
    'cat ~/.npmrc',
    'cat ~/.m2/settings.xml',
    'cat tls.pem',
    'cat .env.missing',
    'echo x | docker-credential-desktop get',
    'railway variables',
    'pass work/github',
    "grep -rn KEY --include='.env*' .",
    'keyring get pypi me',
    grep('PORT', { showsContext: true }),
  ],
  'deny credential-store': ['cat ~/.aws/credentials', 'cat ~/.kube/config', 'cat ~/.config/pypoetry/auth.toml'],
});

test.each(['MYSQL_PWD', 'GITHUB_TOKEN_RW', 'JWT_SIGNING_KEY', 'SESSION_KEY', 'SLACK_WEBHOOK', 'npm_token'])(
  'what the log hides cannot be printed: %s',
  (name) => expect(judge(world, `echo $${name}`, { env: { [name]: PASSWORD } }).verdict).toBe('ask'),
);

test.each([
  ['SSH_AUTH_SOCK', '/tmp/ssh-Xq81/agent.41'],
  ['AUTH_STRATEGY', 'database'],
  ['NEXT_PUBLIC_MAPS_KEY', PASSWORD],
  ['API_KEY', 'your-key-here'],
])('%s can be printed', (name, value) =>
  expect(judge(world, `echo $${name}`, { env: { [name]: value } }).verdict).toBe('pass'),
);

test.each([
  ['A=1\nPASSWORD=two words # note\n', ['two words']],
  ['export SECRET="line one\nline two"\n', ['line one\nline two']],
  [`# OLD_TOKEN=${VALUE}\nSTRIPE=${PASSWORD}\n`, [VALUE, PASSWORD]],
  [`RPC_URL=https://rpc.example.com/v2/${VALUE}\n`, [VALUE]],
  ['db:\n  password: |\n    open sesame\n  host: db\n', ['open sesame']],
  ['{"user":"me","password":"sunshine"}', ['sunshine']],
  [
    `CLIENT_ID=${VALUE}\nMODEL=claude-3-5-sonnet-20241022\nTOKEN_TTL=3600\nHOST=a1b2c3d4e5f6a7b8.example.com\nPOSTGRES_PASSWORD=postgres`,
    [],
  ],
])('the secrets in %j', (text, secrets) =>
  expect(secretSettingsIn(text).map(({ start, end }) => text.slice(start, end))).toEqual(secrets),
);

describe('under a hook', () => {
  const session = hookSession(world);

  test('.env is given masked, and nobody is asked', () => {
    for (const reply of [session.before('Read', { file_path: `${world.project}/.env` }), session.bash('cat .env')]) {
      expect(reply).toMatchObject({ verdict: 'deny', toUser: undefined });
      expect(reply.reason).toContain(DOTENV.replace(VALUE, MASK).replace(PASSWORD, MASK));
      expect(reply.reason).toContain('curfew approve');
    }
    expect(session.events('call').flatMap(({ findings }) => findings.map(({ severity }) => severity))).toEqual([
      'low',
      'low',
    ]);
  });

  test('the edits that it suggests pass, and keep the secrets', () => {
    world.put({ 'project/api/.env': `PORT=1\nTOKEN=${VALUE}` });
    const [change, add] = session.bash('cat api/.env').reason.match(/(?<=run `)[^`]+/g);
    for (const command of [change.replaceAll('NAME', 'PORT'), add]) {
      expect(session.bash(command).verdict).toBe('pass');
      execFileSync('sh', ['-c', command], { cwd: world.project });
    }
    expect(readFileSync(`${world.project}/api/.env`, 'utf8')).toBe(`PORT=value\nTOKEN=${VALUE}\nNAME=value\n`);
  });

  test('Claude Code is kept from showing the lines around a change', () => {
    const edit = (name) =>
      session.before('Edit', { file_path: `${world.project}/${name}`, old_string: 'A', new_string: 'B' });
    expect(edit('.env').reason).toContain('sed -i');
    expect(edit('.env.production').reason).toContain('watch-secret');
    expect(edit('src/app.js').verdict).toBe('pass');
    const updated = (command) => JSON.parse(session.bash(command).stdout || '{}').hookSpecificOutput;
    expect(updated('grep PORT .env')).toEqual({
      hookEventName: 'PreToolUse',
      updatedInput: { command: 'cd . && grep PORT .env' },
    });
    expect(updated('grep PORT src/app.js')).toBeUndefined();
  });

  test('source code is edited as usual unless its secret is certain, and meeting watch-secret leaves a session calm', () => {
    const source = (value) => `const TOKEN = '${value}';\nlet retries = 1;\n`;
    world.put({
      'project/src/pay.js': source(TOKEN),
      'project/test/pay.test.js': source(TOKEN),
      'project/src/maybe.js': source('Hq2Zx8Wm4Lp7Bn5T'),
    });
    const calm = hookSession(world, { id: 'calm' });
    const edit = (name, to) =>
      calm.before('Edit', { file_path: `${world.project}/${name}`, old_string: '1', new_string: to });
    expect(edit('src/pay.js', '2').reason).toContain('a token for GitHub when src/pay.js next changes');
    for (const name of ['test/pay.test.js', 'src/maybe.js']) expect(edit(name, '2').verdict).toBe('pass');
    for (const to of ['2', '3']) expect(edit('settings.txt', to).reason).toContain('WEATHER_API_KEY from .env');
    expect(edit('settings.txt', '4').toUser).toBeUndefined();
    expect(calm.bash("perl -pi -e 's/3000/4000/' settings.txt").verdict).toBe('pass');
    const report = JSON.parse(world.curfew(['report', '--session', 'calm', '--format', 'json']).stdout);
    expect(report.totals.waiting).toBe(0);
    expect(['clean', 'minor']).toContain(report.level);
  });

  const googleKey = ['AIza', 'Sy8Qm3Vx7Lp1Zr6Nc9Kd2Hw5Bt4Jf0Ge7Ua'].join('');
  test.each([
    ['AndroidManifest.xml', `<meta-data android:name="com.google.android.geo.API_KEY" android:value="${googleKey}"/>`],
    ['GoogleService-Info.plist', `<key>API_KEY</key><string>${googleKey}</string><key>GCM_SENDER_ID</key>`],
    ['AppDelegate.swift', `GMSServices.provideAPIKey("${googleKey}")`],
    ['compose.yml', 'url: postgres://app:Qm3Vx7Lp1Zr6Nc9K@host.docker.internal/app'],
    ['App.UnitTests/Cart.cs', TOKEN],
    ['src/CartTest.java', TOKEN],
    ['conftest.py', TOKEN],
    ['src/Contest.java', TOKEN, 'deny'],
    ['src/server.js', `new Client("${googleKey}")`, 'deny'],
    ['deploy.yml', 'url: postgres://app:Qm3Vx7Lp1Zr6Nc9K@db.corp.internal/app', 'deny'],
  ])('an edit of %s is refused only if what it holds is surely secret', (name, text, verdict = 'pass') => {
    world.put({ [`project/${name}`]: text });
    const input = { file_path: `${world.project}/${name}`, old_string: '1', new_string: '2' };
    expect(session.before('Edit', input).verdict).toBe(verdict);
  });

  test('a key, or a call that does more, still asks', () => {
    for (const command of ['cat tls.pem', 'cat .env; gh auth token']) expect(session.bash(command).verdict).toBe('ask');
  });

  test('what the agent made up is no secret from it, but what it was given or generated is', () => {
    const written = (name, content, input = { content }) => {
      session.before('Write', { file_path: `${world.project}/${name}`, ...input });
      world.put({ [`project/${name}`]: content });
      return session.bash(`cat ${name}`).verdict;
    };
    expect(written('.env.test', 'JWT_SECRET=Hq2Zx8Wm4Lp7\n')).toBe('pass');
    expect(written('.env.staging', `KEY_TOKEN=${VALUE}\n`)).toBe('deny');
    expect(written('.env.ci', 'JWT_SECRET=Bn5Tc1Vy9Rd3\n', { content: 'JWT_SECRET=\n' })).toBe('deny');
  });

  test.each(['cat settings.txt && npm test', 'cat ~/.bashrc ~/.zshrc', 'grep -rn WEATHER . missing'])(
    'masking is not counted on if %s fails',
    (command) => {
      const { verdict, reason } = session.bash(command);
      expect(verdict).toBe('deny');
      expect(reason).toContain(MASK);
      expect(reason).not.toMatch(new RegExp(`${VALUE}|${PASSWORD}|Qm7Xw2`));
    },
  );

  test.each([
    'cat settings.txt',
    'cat ~/.zshrc',
    'grep -rn WEATHER .',
    'grep PATH ~/.bashrc ~/.zshrc',
    'grep -rn PORT . && npm test',
    'rg WEATHER; npm test',
    'cat src/app.js && npm test',
  ])('%s passes', (command) => expect(session.bash(command).verdict).toBe('pass'));

  test('an agent that cannot mask is never left to', () => {
    expect(judge(world, { kind: 'read', path: 'settings.txt' }, { call: { masking: 'never' } }).verdict).toBe('ask');
  });

  test.each([
    ['Write', { file_path: `${world.project}/settings.txt`, content: `KEY=${MASK}\n` }],
    ['Edit', { file_path: `${world.project}/src/app.js`, old_string: 'committed', new_string: MASK }],
    ['Bash', { command: `cat > new.env <<'EOF'\nKEY=${MASK}\nEOF` }],
    ['Bash', { command: `sed -i 's/x/${MASK}/' src/app.js` }],
    ['mcp__files__edit_file', { path: `${world.project}/src/app.js`, edits: [{ oldText: 'a', newText: MASK }] }],
  ])('the mask cannot be written by %s', (tool, input) => {
    expect(session.before(tool, input)).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('write-mask'),
    });
  });
});
