import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/base/errors.ts';
import { compile } from '../../src/state/policy/compile/index.ts';

const EXAMPLE = readFileSync(new URL('example.yaml', import.meta.url), 'utf8');
const layerOf = (text) => compile({ name: 'p.yaml', kind: 'file', bytes: Buffer.from(text) });

describe('a file as people save it', () => {
  test.each([
    ['a BOM', `\ufeff${EXAMPLE}`],
    ['CRLF', EXAMPLE.replaceAll('\n', '\r\n')],
    ['CR', EXAMPLE.replaceAll('\n', '\r')],
    ['tabs after colons and before comments', EXAMPLE.replaceAll(': [', ':\t[').replace(/ +# /g, '\t# ')],
    ['no-break spaces', EXAMPLE.replaceAll(' ', '\u00a0')],
    ['trailing blanks', `${EXAMPLE.replaceAll('\n', ' \t\n')}\n\n`],
  ])('with %s gives the same layer', (_, text) => expect(layerOf(text)).toEqual(layerOf(EXAMPLE)));

  test('indented with tabs names the cause and the line', () =>
    expect(() => layerOf(EXAMPLE.replace(/^ {2}/gm, '\t'))).toThrow(/^p\.yaml:3: this line is indented with a tab/));

  test('in UTF-16 names the cause', () =>
    expect(() => layerOf(Buffer.from(`\ufeff${EXAMPLE}`, 'utf16le'))).toThrow('save it as UTF-8'));

  test.each(['', '\n', '# nothing yet\n', '---\n', '{}', 'filesystem:\n  # deny_paths: []\nrules:\n'])(
    'that is empty (%j) is valid',
    (text) => expect(layerOf(text).written).toEqual([]),
  );
});

test.each([
  ['mode: enforce\nfilesytem: {}', 'p.yaml:2: filesytem: unknown key "filesytem"; did you mean "filesystem"?'],
  ['filesystem:\n  write:\n    deny_path: [a]', /^p.yaml:3: .*did you mean "deny_paths"/],
  ['Mode: observe', 'did you mean "mode"'],
  ['mode: Observe', 'p.yaml:1: mode: unknown mode "Observe"; did you mean "observe"'],
  ['overrides:\n  publish-packages: pass', /^p.yaml:2: .*unknown rule .*did you mean "publish-package"/],
  ['overrides: { policy-incompleet: pass }', 'unknown rule'],
  ['overrides: { publish-package: allow }', 'unknown verdict "allow"'],
  ['detectors: { offtask: {} }', 'did you mean "off_task"'],
  ['detectors: { policy: { enabled: false } }', 'unknown key "enabled"'],
  ['rules:\n- action: a\n  condition:\n    field: f\n    op: notin\n    value: []', /^p.yaml:5: .*mean "not_in"/],
  ['rules:\n- action: a\n- reason: r', 'p.yaml:3: rules[1].action: is missing'],
  ['rules: [{ action: a, condition: { field: f, op: in, value: x } }]', 'value: must be a list'],
  ['rules: [{ action: a, condition: { field: f, op: gt, value: "1,000" } }]', 'must be a plain number'],
  ['rules: [{ action: a, condition: { field: f, op: matches, value: "(" } }]', 'bad pattern "("'],
  ['rules: [{ action: a, block: yes }]', 'must be true or false'],
  ['network:\n  allow_hosts:\n    - a.com\n    - *.b.com', /^p.yaml:4: text that starts with \* must be in quotes/],
  ['network:\n  allow_hosts:\n', 'write [] to allow nothing'],
  ['network: { deny_hosts: ["https://a.com"] }', 'not a URL'],
  ['network: { deny_hosts: [10.0.0.0/33] }', 'only 32 bits'],
  ['network: { deny_hosts: [10/8] }', 'all four numbers'],
  ['network: { deny_hosts: ["192.168.*"] }', 'as a CIDR'],
  ['network: { deny_hosts: [.example.com] }', '"*.example.com"'],
  ['network: { deny_hosts: ["a.com, b.com"] }', 'is not a host name'],
  ['network: { deny_ports: [70000] }', 'not a port'],
  ['filesystem: { deny_paths: /etc }', 'must be a list'],
  ['filesystem: [/etc]', 'must be a mapping'],
  ['filesystem: { deny_paths: [$HOME/x] }', 'variables are not expanded'],
  ['filesystem: { deny_paths: [~] }', 'put it in quotes'],
  ['filesystem: { deny_paths: ["!a"] }', 'cannot be negated'],
  ['commands: { deny_patterns: ["curl * | sh"] }', 'no pipes'],
  ['commands: { deny_patterns: ["^rm\\\\s+-rf"] }', 'not a regular expression'],
  ['resources: { max_memory_mb: 2GB }', 'must be a plain number'],
  ['resources: { max_processes: 0 }', 'more than 0'],
  ['mode: enforce\nmode: observe', 'p.yaml:2: this key appears twice'],
  ['mode: enforce\n---\nmode: observe', 'another document'],
  ['sinks: [{ type: http, url: "http://example.com" }]', 'https://'],
  ['sinks: [{ type: slack, url: "https://example.com" }]', 'did you mean "url_env"'],
  ['sinks: [{ type: slack }, { type: slack }]', 'two sinks are called "slack"'],
  ['extends: https://example.com/p.yaml', 'needs one pin'],
  ['extends:\n  url: https://example.com/p.yaml\n  publickey: x', /^p.yaml:3: .*did you mean "public_key"/],
  ['run: { credentials: [github] }', 'unknown credential'],
  ['filesystem: { deny_paths: [“*.pem”] }', 'curly quotes'],
  ['```yaml\nmode: enforce\n```', 'p.yaml:1: remove this Markdown code fence'],
  ['rules: [{ action: a, condition: { field: f, op: lt, value: .inf } }]', 'must be finite'],
  ['just text', 'the policy must be a mapping'],
])('%j is refused', (text, message) => expect(() => layerOf(text)).toThrow(message));

test('an error does not repeat a password', () => {
  const attempt = () => layerOf('sinks: [{ type: postgres, url: "postgres://me:hunter2@db/log" }]');
  expect(attempt).toThrow('must not hold a password');
  expect(attempt).not.toThrow('hunter2');
});

test('a damaged file gives a layer or an error with its place, never a crash', () => {
  const damage = fc.tuple(fc.nat(EXAMPLE.length), fc.nat(20), fc.string({ maxLength: 4 }));
  fc.assert(
    fc.property(damage, ([at, length, inserted]) => {
      try {
        layerOf(EXAMPLE.slice(0, at) + inserted + EXAMPLE.slice(at + length));
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        expect(error.message).toMatch(/^p\.yaml:\d+: /);
      }
    }),
    { seed: 5, numRuns: 400 },
  );
});
