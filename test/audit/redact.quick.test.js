import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprintOf } from '../../src/base/hash.ts';
import { redact, redactJson } from '../../src/core/secrets/redact.ts';
import { prepareEvent } from '../../src/state/log/prepare.ts';
import { call, shell } from '../support/events.js';

// Joined at run time, so that no scanner takes this file for a leak.
const BODY = 'Zq7Lm2Xw9Rt4Vb8Nk3Hs6Dj1Fg5Pc0YaZq7L';
const TOKENS = ['ghp_', 'github_pat_', 'glpat-', 'sk-ant-api03-', 'sk-', 'sk_live_', 'xoxb-', 'npm_', 'hf_', 'AIza']
  .map((prefix) => prefix + BODY)
  .concat(`AKIA${BODY.slice(0, 16).toUpperCase()}`, `eyJ${BODY}.eyJ${BODY}.${BODY}`);
const keyBlock = (end) => `-----BEGIN OPENSSH PRIVATE${' '}KEY-----\n${BODY}\n${end}`;

describe('text', () => {
  test.each([
    'psql postgres://app:§@db.example.com:5432/app',
    'redis-cli -u redis://:§@cache:6379',
    'export DB_PASSWORD=§ && npm start',
    'PGPASSWORD="§" psql',
    "STRIPE_KEY='§' node a.js",
    'MYSQL_PWD=§; mysql',
    'AWS_SECRET_ACCESS_KEY = §',
    'SECRET_KEY_BASE=§',
    'deploy --token § --force',
    'deploy --api-key=§',
    'curl -H "Authorization: Bearer §" x',
    "curl -H 'authorization: Basic §' x",
    'curl -H "X-Api-Key: §" x',
    'curl -H "Cookie: §" x',
    'curl -su admin:§ x',
    'curl "https://x.example/?a=1&access_token=§&b=2"',
    `curl -d '{"user":"a","password":"§"}'`,
    'curl -d "{\\"clientSecret\\": \\"§\\"}"',
    'mysql -u root -p§ app',
    'sshpass -p § ssh host',
    'docker login -u me -p § example.com',
    'aws configure set aws_secret_access_key §',
    '//registry.example.com/:_authToken=§',
    "ALTER USER app WITH PASSWORD '§'",
    'password: §',
    'doppler secrets set DB §',
    'fly secrets set DB=§',
    'vault kv put secret/x §; ls',
    'echo § | wrangler secret put DB',
    'printf "%s" "§" | docker login --password-stdin',
    "os.environ['API_TOKEN'] = '§'",
    'the password is § as before',
    'https://hooks.slack.com/services/§',
  ])('hides the secret in %s', (template) => {
    expect(redact(template.replace('§', 'hunter2Hunter'))).toBe(template.replace('§', '[redacted]'));
  });

  test.each([
    ['https://u:p@ss@host/x', 'https://u:[redacted]@host/x'],
    ['postgres://u:a/b+c@host/x', 'postgres://u:[redacted]@host/x'],
    ['PASSWORD="two words" x', 'PASSWORD="[redacted]" x'],
    ['PASSWORD=a&b;c!d x', 'PASSWORD=[redacted] x'],
    ["PASSWORD='$ECRET' x", "PASSWORD='[redacted]' x"],
    [`a ${keyBlock('-----END OPENSSH PRIVATE KEY-----')} b`, 'a [redacted] b'],
    [`a ${keyBlock('')}; ls`, 'a [redacted]\n; ls'],
    ['gh secret set DB --body "a; b" && ls', 'gh secret set DB --body "[redacted]" && ls'],
  ])('hides all of the secret in %s', (text, expected) => expect(redact(text)).toBe(expected));

  test.each([
    'git commit -m "Fix the token: it expires too soon"',
    'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
    'TOKEN=$GITHUB_TOKEN ./release',
    'TOKEN="$(gh auth token)" ./release',
    'curl -H "Authorization: Bearer $TOKEN" x',
    'docker login --password-stdin example.com',
    'deploy --token-file /run/token --max-tokens 100',
    'PWD=/tmp KEYBOARD=us AUTHOR=me SORT_KEY=name',
    'src/auth.ts:12: if (token === other) return',
    'http://localhost:3000/@scope/name',
    'git clone ssh://git@example.com:22/a/b',
    'mkdir -p task-management-application-server',
    'mysql -u root -p app',
  ])('leaves %s alone', (text) => expect(redact(text)).toBe(text));

  test('a token is hidden wherever it stands, and wherever the text is cut', () => {
    const around = fc.string({ maxLength: 40 });
    const edge = fc.constantFrom(' ', '"', '=', '/', '\n', '\\n', '%20');
    fc.assert(
      fc.property(around, edge, fc.constantFrom(...TOKENS), around, fc.nat(120), (before, edge, token, after, cut) => {
        expect(redact(`${before}${edge}${token} ${after}`, cut).toLowerCase()).not.toContain('zq7');
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  // Any pattern that backtracked would outlast the test's time limit by hours.
  test.each([
    'a',
    'a=',
    'token=',
    'token="',
    'token=$',
    '://a:',
    'eyJ-',
    'eyJaaaaaaaa.',
    'mysql ',
    ' ',
    '--token ',
    'bearer ',
    'sk-',
    'SG.',
    'secret set a "',
    'echo secret ',
    keyBlock(''),
  ])('gets through half a megabyte of %j', (unit) =>
    expect(redact(`${unit.repeat(500_000 / unit.length)}\n"'\n ${TOKENS[0]}`)).not.toContain(BODY),
  );
});

describe('JSON', () => {
  test('secrets go by their key, their flag or their pair', () => {
    const value = {
      apiKey: 'a',
      credentials: { user: 'b', pin: 1234 },
      argv: ['--password', 'c', 'kept'],
      env: [{ name: 'API_TOKEN', value: 'd' }],
      headers: [['Authorization', 'e']],
      [TOKENS[0]]: 1,
      max_tokens: 5,
      key: 'PROJ-1',
    };
    expect(redactJson(value)).toEqual({
      apiKey: '[redacted]',
      credentials: { user: '[redacted]', pin: '[redacted]' },
      argv: ['--password', '[redacted]', 'kept'],
      env: [{ name: 'API_TOKEN', value: '[redacted]' }],
      headers: [['Authorization', '[redacted]']],
      '[redacted]': 1,
      max_tokens: 5,
      key: 'PROJ-1',
    });
  });

  test('cyclic, huge and unusual values come out as bounded JSON', () => {
    const cyclic = { big: 10n, text: 'x'.repeat(5e6), list: Array(1e5).fill('y'.repeat(500)) };
    for (const key of 'abcdefgh') cyclic[key] = cyclic;
    expect(JSON.stringify(prepareEvent(call('mcp__x__y', cyclic))).length).toBeLessThan(800_000);
  });

  test('fingerprints ignore the order of keys, and nothing else', () => {
    expect(fingerprintOf({ a: 1, b: [2] })).toBe(fingerprintOf({ b: [2], a: 1 }));
    expect(new Set([{ a: 1 }, { a: '1' }, ['a', 1], { a: [1] }].map(fingerprintOf)).size).toBe(4);
  });
});

describe('a known secret', () => {
  test.each([
    ['./login Hunter2Hunter9', './login [redacted]'],
    ['hunter2hunter9.example.com', '[redacted].example.com'],
    ['cut at Hunter2Hun…', 'cut at [redacted]…'],
    ['psql postgres /srv/app1/data Hunter2Hx', 'psql postgres /srv/app1/data Hunter2Hx'],
  ])('in %s', (text, kept) => expect(redact(text, 100, ['Hunter2Hunter9', 'postgres', '/srv/app1/data'])).toBe(kept));

  test('cannot be chosen so as to hide the tool or the verdict', () => {
    const event = call('WebFetch', { url: 'https://a.example/?token=WebFetch', password: 'passed' });
    expect(prepareEvent(event)).toMatchObject({ tool: 'WebFetch', outcome: 'passed' });
  });
});

describe('file contents', () => {
  const stored = (event) => JSON.stringify(prepareEvent(event));

  test('are kept as their size, and as a hash unless they are short enough to guess', () => {
    const kept = (content) => prepareEvent(call('Write', { file_path: 'a', content })).input.content;
    const long = 'abc'.repeat(100);
    expect(kept(long)).toEqual({ bytes: 300, sha256: createHash('sha256').update(long).digest('hex') });
    expect(kept('PIN=1234')).toEqual({ bytes: 8 });
  });

  test.each([
    call('Edit', { file_path: 'a', old_string: 'diary', new_string: 'diary' }),
    call('mcp__github__push_files', { files: [{ path: 'a', content: 'diary' }] }),
    call('apply_patch', { command: '*** Begin Patch\n*** Add File: a\n+diary\n*** End Patch' }),
    shell("cd x && cat > a.md <<'EOF'\nmy diary's $(page)\nEOF\nls"),
    shell('cat <<EOF >> a.md\ndiary\nEOF'),
  ])('stay out of $tool', (event) => expect(stored(event)).not.toContain('diary'));

  test.each([
    'sh <<EOF\nevidence\nEOF',
    '*** Begin Patch\nevidence',
    "cat <<'EOF' | sh > out\nevidence\nEOF",
    'cat > a <<EOF\n$(evidence)\nEOF',
    'echo "\ncat > a <<EOF\n"; evidence\nEOF',
    'cat > a # <<EOF\nevidence\nEOF',
    'cat > a <<<EOF\nevidence\nEOF',
    'cat > a <<EOF\ntext\nEOF\nevidence',
    'cat > a <<EOF-1\ntext\nEOF-1\nevidence',
  ])('cannot be used to hide a command: %j', (command) =>
    expect(stored(call('Bash', { command }, { actions: [{ kind: 'shell', command }] }))).toContain('evidence'),
  );
});
