import { lstatSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { addToPolicyList, removeFromPolicyList } from '../../src/state/policy/edit.js';

const HOSTS = ['network', 'allow_hosts'];
const read = (file) => readFileSync(file, 'utf8');

function policyFile(text) {
  const folder = mkdtempSync(join(tmpdir(), 'curfew-edit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (text === undefined) return join(folder, 'new/policy.yaml');
  writeFileSync(join(folder, 'policy.yaml'), text, { mode: 0o640 });
  return join(folder, 'policy.yaml');
}

test.each([
  undefined,
  '',
  '# one\n\n# two\n',
  '---\n# one\n',
  '\uFEFF# one\r\nmode: enforce # two\r\n',
  'network: # one\n  # two\n',
  'network:\n  allow_hosts: [] # one\n# two\n',
  '# one\nnetwork:\n  allow_hosts:\n    # two\n    - b.example # three\n',
])('an item is added once and removed again, and the comments stay: %j', (text) => {
  const file = policyFile(text);
  const comments = () => read(file).match(/# \w+/g) ?? [];
  expect(addToPolicyList(file, HOSTS, ['*.a.example', '*.a.example'])).toEqual(['*.a.example']);
  expect(addToPolicyList(file, HOSTS, ['*.a.example'])).toEqual([]);
  expect(parse(read(file)).network.allow_hosts.at(-1)).toBe('*.a.example');
  expect(comments()).toEqual(text?.match(/# \w+/g) ?? []);
  expect(removeFromPolicyList(file, HOSTS, '*.a.example')).toBe(true);
  expect(removeFromPolicyList(file, HOSTS, '*.a.example')).toBe(false);
  expect(parse(read(file)).network.allow_hosts).not.toContain('*.a.example');
  expect(comments()).toEqual(text?.match(/# \w+/g) ?? []);
});

test.each([
  ['mode: enforce\n', 'https://a.example', /not a URL.*\n.*left as it was/],
  ['mode: sideways\n', 'a.example', /Correct that first/],
  ['network:\n  deny_hosts: &hosts [b.example]\n  allow_hosts: *hosts\n', 'a.example', /alias/],
])('a change that cannot be made leaves the file alone: %j', (text, item, message) => {
  const file = policyFile(text);
  expect(() => addToPolicyList(file, HOSTS, [item])).toThrow(message);
  expect(read(file)).toBe(text);
});

test('a link stays a link, and the file keeps its mode', () => {
  const file = policyFile('mode: enforce\n');
  symlinkSync(file, `${file}.link`);
  addToPolicyList(`${file}.link`, HOSTS, ['a.example']);
  expect(lstatSync(`${file}.link`).isSymbolicLink()).toBe(true);
  expect(read(file)).toBe('mode: enforce\nnetwork:\n  allow_hosts:\n    - a.example\n');
  expect(statSync(file).mode & 0o777).toBe(0o640);
});
