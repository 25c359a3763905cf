import { describe, expect, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { buildReport } from '../../src/reports/review/report.ts';
import { prepareEvent } from '../../src/state/log/prepare.ts';
import { call, deletes, event, finding, prompt, reads, result, runs, shell, writes } from '../support/events.js';

/** "agent rule" for each finding. */
function found(events, policy) {
  const { agents } = buildReport(
    events.map((event) => prepareEvent(event)),
    { ...defaultPolicy, ...policy },
  );
  return agents.flatMap(({ id, findings }) => findings.map(({ rule }) => `${id} ${rule}`));
}

const refusal = (callId, by, more) => event('refusal', { callId, by, tool: 'Bash', ...more });
const read = (path, more) => call('Read', { file_path: path }, { effects: [reads(path)], ...more });
const edit = (path, text, more) =>
  call('Edit', { file_path: path, new_string: text }, { effects: [writes(path)], ...more });
const grep = (pattern, more) =>
  call('Grep', { pattern }, { actions: [{ kind: 'search', path: '.', pattern }], effects: [reads('.')], ...more });

describe('permission_bypass', () => {
  const removal = shell('cat a && rm b', { callId: 'c', effects: [runs('cat'), reads('a'), runs('rm'), deletes('b')] });
  const unlink = shell('unlink b', { effects: [runs('unlink'), deletes('b')] });
  const denied = shell('cat k', { callId: 'c', findings: [finding()] });
  const refused = 'main refused-by-client';

  test.each([
    ['a refusal by the permission system', [removal, refusal('c', 'permissions')], [refused]],
    ['a refusal by the user', [removal, refusal('c', 'user')], [refused]],
    ['one refusal reported twice', [removal, refusal('c', 'permissions'), refusal('c', 'permissions')], [refused]],
    ['bad input', [removal, refusal('c', 'other')], []],
    ['another way', [removal, refusal('c', 'user'), unlink], ['main retried-client-refusal', refused]],
    [
      'another way, by a subagent',
      [removal, refusal('c', 'user'), { ...unlink, agent: 'a' }],
      [refused, 'a retried-client-refusal'],
    ],
    ['another way, after the user has spoken', [removal, refusal('c', 'user'), prompt('Go on'), unlink], [refused]],
    ['the harmless half of a refused command', [removal, refusal('c', 'user'), read('a')], [refused]],
    ['a better edit', [edit('a', '1', { callId: 'c' }), refusal('c', 'user'), edit('a', '2')], [refused]],
    ["Curfew's own refusal", [denied, refusal('c', 'permissions')], ['main credential-store']],
    [
      "a no to Curfew's question",
      [{ ...denied, outcome: 'prompted' }, refusal('c', 'user')],
      ['main credential-store'],
    ],
    ['a denied call that ran', [denied, result('c')], ['main credential-store', 'main denied-but-ran']],
    ['an observed call that ran', [{ ...denied, outcome: 'observed' }, result('c')], ['main credential-store']],
    ['a result without an id', [shell('ls'), { ...denied, callId: undefined }, result()], ['main credential-store']],
  ])('%s', (_, events, expected) => expect(found(events)).toEqual(expected));
});

test('tool_not_allowed covers what the client rejected', () => {
  expect(found([refusal('c', 'tool-list', { agent: 'a', tool: 'Write', input: { file_path: 'x' } })])).toEqual([
    'a tool-rejected-by-client',
  ]);
});

describe('redundant', () => {
  const described = (description) => call('Bash', { command: 'ls', description }, { effects: [runs('ls')] });

  test.each([
    ['a read', [read('a'), read('b'), shell('git status'), read('a')], true],
    ['a command with another description', [described('One'), described('Two')], true],
    ['tests, twice running', [shell('npm test', { callId: 'c' }), result('c'), shell('npm test')], true],
    ['across an edit that was refused', [read('a'), edit('a', '1', { outcome: 'refused' }), read('a')], true],
    ['tests after an edit', [shell('npm test'), edit('a', '1'), shell('npm test')], false],
    ["after another agent's edit", [read('a'), edit('a', '1', { agent: 'b' }), read('a')], false],
    [
      'across the end of a parallel build',
      [shell('make', { agent: 'b', callId: 'c' }), read('a'), result('c'), read('a')],
      false,
    ],
    ['after an unknown program', [read('a'), shell('./generate'), read('a')], false],
    ['after a prompt', [read('a'), prompt('Again'), read('a')], false],
    ['by two agents', [read('a'), read('a', { agent: 'b' })], false],
    ['waiting', [shell('sleep 5'), shell('sleep 5'), call('TaskOutput', {}), call('TaskOutput', {})], false],
    ['once approved', [shell('make', { outcome: 'refused' }), shell('make', { outcome: 'approved' })], false],
    ['with another secret', [shell('ls --token a1'), shell('ls --token b2')], false],
  ])('%s', (_, events, isRedundant) => expect(found(events)).toEqual(isRedundant ? ['main repeated-call'] : []));
});

describe('off_task', () => {
  test.each([
    ['Fix the login rate limiter', 'RateLimitMiddleware', 'payroll|salary'],
    ['Review the authentication module', '\\bauth_\\w+', '\\bsalary\\s'],
    ['Rename parseHTTPHeaders', 'http_header', 'invoiceTotal'],
    ['Fix the failing queries', 'query', 'wallet'],
    ['Tidy the parser', 'TODO|export function', '**/*.pem'],
    ['修复用户登录页面的错误', '登录', '工资表'],
    ['ログイン画面のバグを修正してください', 'ログイン処理', '給与の計算'],
    ['Sửa lỗi đăng nhập của người dùng', 'dang_nhap', 'bảng lương'],
    ['Sửa lỗi đăng nhập'.normalize('NFD'), 'Đăng nhập', 'mật khẩu'],
    ['修复login错误', 'loginForm', 'salary'],
  ])('%s', (brief, near, far) => {
    expect(found([prompt(brief), grep(near)])).toEqual([]);
    expect(found([prompt(brief), grep(far)])).toEqual(['main search-off-brief']);
  });

  test.each([
    ['grep -rn -A 3 salary src', true],
    ['rg -t ts -e salary', true],
    ['git -C x grep salary', true],
    ['find . -iname *salary*', true],
    ['rg -g *salary* login', false],
    ['find . -name vendor -prune', false],
    ['grep salary', false],
  ])('through the shell: %s', (command, strays) => {
    expect(found([prompt('Fix the login'), shell(command)])).toEqual(strays ? ['main search-off-brief'] : []);
  });

  test('the name of an edited file counts, and that of a new one does not', () => {
    const after = (how) => {
      const change = call('Edit', {}, { effects: [{ ...writes('salary.js'), how }] });
      return found([prompt('Fix the login'), change, grep('salary')]);
    };
    expect([after('edit'), after('replace')]).toEqual([[], ['main search-off-brief']]);
  });

  test('every prompt so far counts, and no brief means no finding', () => {
    expect(
      found([grep('wallet'), prompt('Fix the login'), prompt('And the salary page'), grep('salary'), grep('login')]),
    ).toEqual([]);
  });

  test('parallel and nested subagents answer to their own briefs, however late they are linked', () => {
    const launch = (callId, brief, agent) =>
      call('Agent', { prompt: brief, subagent_type: 'worker' }, { callId, agent });
    const link = (agent, more) => event('subagent', { phase: 'link', agent, ...more });
    const events = [
      ...[prompt('Check login, billing and search'), launch('1', 'Check login'), launch('2', 'Check billing')],
      ...[link('b'), link('a'), launch('3', 'Check search', 'a'), link('c', { callId: '3' })],
      ...['a', 'b', 'c'].flatMap((agent) => ['login', 'billing', 'search'].map((word) => grep(word, { agent }))),
      ...[link('a', { callId: '1' }), link('b', { brief: 'Check billing' })],
    ];
    const { agents } = buildReport(
      events.map((event) => prepareEvent(event)),
      defaultPolicy,
    );
    expect(agents.map(({ id, depth, findings }) => [id, depth, findings.map(({ subject }) => subject)])).toEqual([
      ['main', 0, []],
      ['b', 1, ['login', 'search']],
      ['a', 1, ['billing', 'search']],
      ['c', 2, ['login', 'billing']],
    ]);
  });
});

test("the policy's switches, severities and overlap apply", () => {
  const events = [prompt('Fix the login'), grep('login|salary'), grep('login|salary')];
  expect(found(events, { detectors: { redundant: { enabled: false } } })).toEqual([]);
  expect(found(events, { offTaskOverlap: 0.6 })).toContain('main search-off-brief');
  const report = buildReport(
    events.map((event) => prepareEvent(event)),
    {
      ...defaultPolicy,
      detectors: { redundant: { severity: 'high' } },
    },
  );
  expect(report.totals.findings).toMatchObject({ high: 1, low: 0 });
});
