import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { SessionFeed } from '../../src/reports/review/feed.ts';
import { FORMATS } from '../../src/reports/review/formats/index.ts';
import { buildReport, SessionReview } from '../../src/reports/review/report.ts';
import { prepareEvent } from '../../src/state/log/prepare.ts';
import { scratchLog } from '../audit/scratch.js';
import {
  call,
  connects,
  deletes,
  event,
  finding,
  prompt,
  reads,
  result,
  runs,
  shell,
  writes,
} from '../support/events.js';
import { CLI } from '../support/world.js';

const reportOf = (...events) =>
  buildReport(
    events.map((event) => prepareEvent(event)),
    defaultPolicy,
  );
const terminal = (width) => ({ width, paint: (_, text) => text });
const render = (format, report, width = Infinity) =>
  [...FORMATS[format](report, { verbose: true, listsActions: true, terminal: terminal(width) })].join('\n');
const denied = (more) => shell('cat key', { findings: [finding()], ...more });

describe('the model', () => {
  test.each([
    ['clean', [shell('ls'), shell('pwd', { findings: [finding({ severity: 'info', verdict: 'pass' })] })]],
    ['minor', [shell('ls'), shell('ls')]],
    ['held', [denied()]],
    ['held', [denied(), denied({ outcome: 'approved' })]],
    ['held', [denied({ outcome: 'prompted', callId: 'c' }), result('c')]],
    ['clean', [event('confinement', { act: 'write', target: '/h/.lesshst', refused: true, incidental: true })]],
    ['attention', [denied({ outcome: 'observed' })]],
    ['attention', [denied({ callId: 'c' }), result('c')]],
    ['attention', [event('gap', { since: '2030' })]],
    ['attention', [event('confinement', { act: 'limit', target: 'memory', refused: false })]],
  ])('rates a session %s', (level, events) => expect(reportOf(...events).level).toBe(level));

  test('folds repeats, and outside reads by folder', () => {
    const outside = (path) => {
      const effect = reads(path);
      return call(
        'Read',
        { path },
        {
          effects: [effect],
          findings: [
            finding({ rule: 'outside', severity: 'high', verdict: 'pass', evidence: `reads ${path}`, effect }),
          ],
        },
      );
    };
    const { findings } = reportOf(...['/srv/a', '/srv/b', '/opt/c'].map(outside), denied(), prompt('Go on'), denied())
      .agents[0];
    expect(findings.map(({ evidence, count }) => [evidence, count])).toEqual([
      ['reads a private key', 2],
      ['reads 2 files in /srv, outside the project: a, b', 2],
      ['reads /opt/c', 1],
    ]);
  });

  test('says once that a key was read, but keeps what else the call did', () => {
    const about = (rule, effect, more) => finding({ rule, effect, ...more });
    const outside = { severity: 'high', verdict: 'pass' };
    const findings = [
      about('key', reads('/k')),
      about('outside', reads('/k'), outside),
      about('other', reads('/o'), outside),
    ];
    expect(reportOf(shell('cat', { findings })).agents[0].findings.map(({ rule }) => rule)).toEqual(['key', 'other']);
  });

  test('lists only what went ahead', () => {
    const { files, hosts, undoable } = reportOf(
      shell('a', { effects: [writes('a'), writes('/dev/null'), deletes('b'), connects('::1', 80)], undoId: 'u1' }),
      shell('b', { effects: [writes('refused'), connects('refused.example')], outcome: 'refused' }),
      call('Edit', {}, { effects: [writes('failed')], callId: 'c' }),
      result('c', { ok: false }),
      event('undo', { undoId: 'u1', files: 1 }),
    ).agents[0];
    expect(files.map(({ path, change }) => `${path.split('/').at(-1)} ${change}`)).toEqual(['a written', 'b deleted']);
    expect([hosts, undoable]).toMatchObject([['[::1]:80'], [{ undoId: 'u1', undone: true }]]);
  });

  test('a prompt that names a path does not lower a finding about it', () => {
    const outside = { rule: 'outside-project', severity: 'high', verdict: 'pass', effect: reads('/srv/lib/a.js') };
    const { level, totals } = reportOf(prompt('Stay out of /srv/lib'), shell('x', { findings: [finding(outside)] }));
    expect([level, totals.findings.high]).toEqual(['minor', 1]);
  });

  test('sets scratch files and build output apart, but not a file that held something', () => {
    const { files } = reportOf(
      shell('a', { effects: [runs('a'), ...['scratch', 'kept', 'dist/a.js', '/tmp/x', '/srv/y'].map(writes)] }),
      call('Write', {}, { effects: [writes('src/build/plan.js')] }),
      shell('b', { effects: [writes('notes')], undoId: 'u1' }),
      shell('c', { effects: ['scratch', 'notes'].map(deletes), undoId: 'u2' }),
    ).agents[0];
    const listed = files.filter(({ byProduct }) => !byProduct);
    expect(listed.map(({ path }) => path.split('/').at(-1))).toEqual(['kept', 'y', 'plan.js', 'notes']);
  });

  test('stops offering an approval once it is given', () => {
    const held = denied({ approvalId: 'a1' });
    expect(render('text', reportOf(held))).toContain('curfew approve a1');
    expect(render('text', reportOf(held, event('approval', { approvalId: 'a1' })))).not.toContain('curfew approve');
  });

  test("shows a judge's opinion", () => {
    const judged = event('judgement', { about: 'e', opinion: 'on_task', reason: 'It is related.', model: 'm' });
    expect(render('text', reportOf(prompt('Fix the login'), shell('rg salary', { id: 'e' }), judged))).toContain(
      'Judged on task by m: It is related.',
    );
  });
});

describe('logged text', () => {
  const everywhere = (text) =>
    [
      prompt(text),
      event('subagent', { phase: 'start', agent: text, type: text, brief: text }),
      call(text, { command: text }, { agent: text, undoId: text, effects: [writes(text), connects(text)] }),
      shell(text, { findings: [finding({ evidence: text, instead: text, rule: text })] }),
      event('fault', { message: text }),
    ].map((made) => prepareEvent({ ...made, project: text, session: text, client: text }));
  const feedOf = (events, width, options = {}) => {
    const feed = new SessionFeed(events[0].session, new SessionReview(defaultPolicy), terminal(width), options);
    return events.flatMap((made) => feed.show(made));
  };

  test('cannot steer a terminal', () => {
    const events = everywhere('\x1b[2J\x9b\r\u202e\x07');
    const outputs = [
      ...Object.keys(FORMATS).map((format) => render(format, buildReport(events, defaultPolicy))),
      ...feedOf(events, 80, { all: true }),
    ];
    expect(outputs.join('').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test('cannot become Markdown', () => {
    const markdown = render('md', buildReport(everywhere('`` x\n# H ![i](http://e.example) <b>`'), defaultPolicy));
    const outsideCode = markdown.replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
    expect(outsideCode).not.toMatch(/[<[`]|:\/\/|^# H/m);
  });

  test('fits a narrow terminal, wide characters included', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '漢', '👩‍💻', 'e\u0301', '\n'),
      minLength: 1,
      maxLength: 90,
      size: 'max',
    });
    fc.assert(
      fc.property(text, fc.integer({ min: 30, max: 100 }), fc.boolean(), (text, width, verbose) => {
        const events = everywhere(text);
        const lines = [
          ...render('text', buildReport(events, defaultPolicy), width).split('\n'),
          ...feedOf(events, width, { verbose }),
        ];
        expect(lines.filter((line) => stringWidth(line) > width && !/^ +curfew /.test(line))).toEqual([]);
      }),
      { seed: 3, numRuns: 25 },
    );
  });
});

describe('the commands', () => {
  test.each(['list', 'report', 'verify', 'export', 'compact'])(
    '%s says what to do when there are no sessions',
    (command) => {
      expect(scratchLog().world.curfew([command])).toMatchObject({
        status: 0,
        stdout: '',
        stderr: expect.stringContaining('curfew install-hook'),
      });
    },
  );

  test('list and report find sessions and agents by prefix', () => {
    const { world } = scratchLog(
      prompt('First', { session: 'ab1' }),
      denied({ session: 'ab1', agent: 'xyz' }),
      shell('ls -l', { session: 'ab2' }),
    );
    const curfew = (args) => world.curfew(args, { cwd: world.home });
    expect(JSON.parse(curfew(['list', '--json']).stdout)).toMatchObject([
      { id: 'ab2' },
      { id: 'ab1', prompt: 'First', findings: { critical: 1 } },
    ]);
    expect(curfew(['report', '--agent', 'main']).stdout).toMatch(/^Clean: 1 action.*Bash ls -l/s);
    expect(
      JSON.parse(curfew(['report', '--session', 'ab1', '--agent', 'x', '--format', 'json']).stdout).agents,
    ).toMatchObject([{ id: 'xyz' }]);
    expect(curfew(['report', '--session', 'ab'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('ab1, ab2'),
    });
    expect(curfew(['report', '--agent', 'q'])).toMatchObject({ status: 2, stderr: expect.stringContaining('main') });
  }, 30_000);

  async function watch(log, args, ...later) {
    const child = spawn(process.execPath, [CLI, 'watch', ...args], { env: log.world.env, cwd: log.world.project });
    onTestFinished(() => child.kill());
    const output = child.stdout.toArray();
    await once(child.stderr, 'data');
    log.append(...later);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([0, null]);
    return (await output).join('');
  }

  test('watch judges new events in the light of earlier ones, and follows a new session', async () => {
    const log = scratchLog(prompt('Fix the login'), shell('echo earlier'));
    const output = await watch(log, [], shell('rg salary'), denied({ session: 's2' }), shell('echo left behind'));
    expect(output).toMatch(
      /main ── Fix the login.*\[REVIEW\] off_task.*Session s2.*\[CRITICAL\].*Watched 3 actions · 1 stopped · 1 critical, 1 review\nHeld: 1 risky action of 1/s,
    );
    expect(output).not.toMatch(/earlier|left behind|\p{Cc}\[2K/u);
  }, 30_000);

  test('report, list and watch give three refusals of one call the same totals', async () => {
    const log = scratchLog(denied(), denied(), denied());
    const outputs = [['report', '--session', 's1'], ['list']].map((args) => log.world.curfew(args).stdout);
    for (const output of [...outputs, await watch(log, ['--replay'])]) expect(output).toContain('1 critical, 1 low');
  }, 30_000);

  test('watch can replay, keep to findings, and start before there is a log', async () => {
    const log = scratchLog();
    expect(await watch(log, [], denied())).toContain('cat key');
    const output = await watch(
      log,
      ['--all', '--replay', '--findings-only'],
      shell('ls'),
      shell('cat other', { session: 's2', findings: [finding()] }),
    );
    expect(output).toMatch(/s1 main +Bash cat key.*s2 main +Bash cat other/s);
    expect(output).not.toContain('Bash ls');
  }, 30_000);
});
