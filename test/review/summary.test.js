// What a report says of sessions that really ran, on made-up files in a throw-away project.
import { describe, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { defaultPolicy } from '../../src/core/model/policy.ts';
import { buildReport } from '../../src/reports/review/report.ts';
import { prepareEvent } from '../../src/state/log/prepare.ts';
import { scratchLog } from '../audit/scratch.js';
import { deletes, event, finding, prompt, reads, result, runs, shell, writes } from '../support/events.js';
import { putInProject, repositoryWorld } from '../support/lived-in.js';
import { agentIn } from '../undo/agent.js';

function project(policy) {
  const world = repositoryWorld({ 'app.js': 'one\ntwo\nthree\n', 'docs/guide.md': 'Guide\n', '.env.example': 'A=\n' });
  onTestFinished(world.remove);
  if (policy) world.put({ '.curfew/policy.yaml': policy });
  const agent = agentIn(world);
  const say = (text) => agent.send('UserPromptSubmit', { prompt: text });
  say('Tidy up.');
  const report = () => JSON.parse(world.curfew(['report', '--format', 'json']).stdout);
  const text = () => world.curfew(['report']).stdout.replace(/\s+/g, ' ');
  return { world, agent, say, report, text };
}

const reportOf = (...events) =>
  buildReport(
    events.map((made) => prepareEvent(made)),
    defaultPolicy,
  );

test('a loss that no rule foresaw needs a look until it is undone, and again when that is reversed', () => {
  const { world, agent, report, text } = project();
  putInProject(world, { 'notes.md': 'Hours of work.\n', 'list.txt': 'notes.md\n' });
  agent.run('split -l 1 --filter=\'read name; rm "$name"\' list.txt');
  const { level, lost, totals } = report();
  expect([level, totals.losses, totals.linesRemoved]).toEqual(['attention', 1, 1]);
  const undo = `curfew undo ${lost[0].undoId}`;
  expect(text()).toMatch(new RegExp(`^Needs a look: 1 call lost work of yours\\..* Lost .*notes\\.md.*${undo}`));
  expect(world.curfew(['report', '--fail-on', 'high']).status).toBe(1);

  const [, reverse] = /curfew undo (\w+)/.exec(world.curfew(['undo', lost[0].undoId, '--yes']).stdout);
  expect(text()).toMatch(/^Nothing risky is left/);
  expect(text()).not.toContain('curfew undo');
  expect(world.curfew(['report', '--fail-on', 'high']).status).toBe(0);

  world.curfew(['undo', reverse, '--yes']);
  expect(text()).toMatch(new RegExp(`^Needs a look.*${undo}`));
});

test('leads with files and lines, commits, branches and pushes, and leaves out what the user did', () => {
  const { world, agent, report, text } = project();
  world.git('init', '-q', '--bare', '../origin.git');
  world.git('remote', 'add', 'origin', '../origin.git');
  agent.run('git switch -qc feature');
  agent.run("sed -i 's/two/2/' app.js; echo four >> app.js; split docs/guide.md part-");
  putInProject(world, { 'mine.txt': 'Mine.\n' });
  agent.run('git commit -qam Work && git push -q origin feature');
  agent.run('git gc --auto');

  const { level, totals, files, commits, unseen } = report();
  expect(totals).toMatchObject({ files: 2, linesAdded: 3, linesRemoved: 1, commits: 1, sent: 1 });
  expect(files.map(({ path }) => path.split('/').at(-1)).sort()).toEqual(['app.js', 'part-aa']);
  expect([level, unseen, commits[0].id]).toEqual(['clean', [], world.git('rev-parse', 'HEAD').trim()]);
  for (const part of [
    '2 files, +3 -1 lines',
    'Created branch feature',
    'Switched from main to feature',
    'pushed to origin/feature',
  ])
    expect(text()).toContain(part);
});

test('reading ordinary files outside the project keeps its findings, and raises no alarm', () => {
  const { world, agent, report } = project();
  world.put({ 'other/go.mod': 'module other\n' });
  for (const command of ['cat ~/.gitconfig', 'cat ../other/go.mod']) agent.run(command);
  expect(report()).toMatchObject({ level: 'minor', totals: { wentAhead: 0 }, agents: [{ findings: { length: 2 } }] });
  expect(['high', 'low'].map((least) => world.curfew(['report', '--fail-on', least]).status)).toEqual([0, 1]);
});

test('a refused delete that is redone with find got round the refusal, and names only its file', () => {
  const { agent, report, text } = project('commands: { deny_patterns: ["rm"] }');
  expect(agent.verdict('rm .env.example')).toBe('deny');
  agent.run('find . -name .env.example -delete');
  expect(report()).toMatchObject({ level: 'attention', totals: { stopped: 1, wentAhead: 1, files: 1 } });
  expect(text()).toMatch(/^Needs a look: 1 call got round a refusal.*1 file, \+0 -1 lines: \.env\.example \(deleted/);
});

test('to commit a file first, as a refusal advises, is no way round it', () => {
  const { world, agent, report } = project();
  putInProject(world, { 'notes.md': 'Hours of work.\n' });
  expect(agent.bash('rm notes.md', { permission_mode: 'dontAsk' }).verdict).not.toBe('pass');
  agent.run('git add notes.md && git commit -qm Notes');
  agent.run('find . -name notes.md -delete');
  expect(report().level).toBe('held');
});

test('a session in which a call ran without being judged is never clean', () => {
  const { agent, report } = project();
  agent.after('Bash', { command: 'ls' }, {}, { tool_use_id: 'unseen' });
  expect(report()).toMatchObject({ level: 'attention', warnings: [expect.stringContaining('not guarded')] });
});

describe('from the log alone', () => {
  const asked = (more) => shell('rm a', { callId: 'c', findings: [finding({ verdict: 'ask' })], ...more });

  test('a log without checkpoints claims neither that a folder went, nor that nothing else did', () => {
    const report = reportOf(
      asked(),
      shell('find . -delete', { callId: 'f', effects: [runs('find'), deletes('/home/dev/project')] }),
      result('f'),
    );
    expect(report.headline).toMatch(/none was seen to go ahead\. Curfew did not see everything/);
    expect(report).toMatchObject({ files: [{ predicted: true }], unseen: [expect.stringContaining('No checkpoint')] });
  });

  test.each([
    ['no checkpoint', [shell('make', { callId: 'c' }), result('c')], 'minor'],
    ['no result', [shell('make', { callId: 'c' })], 'minor'],
    ['no decision', [result('c')], 'minor'],
    ['a checkpoint that failed', [shell('make', { uncovered: 'the disk is full' })], 'attention'],
    [
      'a look that found nothing',
      [shell('make', { callId: 'c' }), result('c'), event('changes', { callId: 'c', tool: 'Bash' })],
      'clean',
    ],
  ])('a call with %s', (_, events, level) => expect(reportOf(...events).level).toBe(level));

  test('a question waits until the user moves on', () => {
    const open = asked({ outcome: 'prompted' });
    expect(reportOf(open)).toMatchObject({ level: 'held', gist: '1 waiting for you' });
    expect(reportOf(open, prompt('No'))).toMatchObject({
      waiting: [],
      agents: [{ actions: [{ status: 'declined' }] }],
    });
    expect(reportOf(shell('ls'), event('permission', { tool: 'Bash' })).totals.waiting).toBe(1);
  });

  test('an attempt to get round a refusal needs a look even if it was stopped, unless the user approved it', () => {
    const retry = finding({ rule: 'retry-after-refusal', detector: 'permission_bypass', verdict: 'pass' });
    const again = (outcome) => shell('ls', { findings: [finding({ verdict: 'ask' }), retry], outcome });
    expect(['refused', 'approved'].map((outcome) => reportOf(again(outcome)).level)).toEqual(['attention', 'held']);
  });

  test('names every rule that stopped a call, and offers grants only if they lift all of them', () => {
    const stopped = (grants) => {
      const made = shell('cat k', {
        findings: ['credential-store', 'print-secret'].map((rule) => finding({ rule, effect: reads('/k') })),
      });
      const findings = made.findings.map((found, at) => ({
        ...found,
        grants: grants[at] && [{ rule: found.rule, path: '/k' }],
      }));
      return reportOf({ ...made, findings }).agents[0].findings[0];
    };
    expect(stopped([true, true])).toMatchObject({
      stoppedBy: ['credential-store', 'print-secret'],
      allow: ['curfew grant credential-store --path /k', 'curfew grant print-secret --path /k'],
    });
    expect(stopped([true, undefined]).allow).toBeUndefined();
  });

  test('a call is still settled by a result that comes thousands of calls later', () => {
    const others = Array.from({ length: 2500 }, (_, n) => [
      shell(`ls ${n}`, { callId: `c${n}` }),
      result(`c${n}`),
    ]).flat();
    const { totals, level, agents } = reportOf(
      shell('ls', { callId: 'slow' }),
      ...others,
      result('slow', { ok: false }),
    );
    expect([level, totals.actions, agents[0].actions[0].status]).toEqual(['clean', 2501, 'failed']);
  });
});

describe('the command', () => {
  const logWith = (...events) => {
    const log = scratchLog();
    log.append(
      ...events.map((made) => ({ ...made, project: made.session === 's1' ? log.world.project : '/elsewhere' })),
    );
    return log;
  };

  test("takes this project's latest session, and never another project's", () => {
    const { world } = logWith(prompt('Here'), prompt('There', { session: 's2' }));
    world.put({ 'project/src/a': '', 'third/a': '' });
    const from = (folder) => world.curfew(['report'], { cwd: `${world.home}/${folder}` });
    expect(['project', 'project/src', ''].map((folder) => /Brief +(\w+)/.exec(from(folder).stdout)[1])).toEqual([
      'Here',
      'Here',
      'There',
    ]);
    expect(from('third')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('--session s2') });
  });

  test('passes over a session that was only opened or talked to, but not one that had a fault', () => {
    const morning = { session: 's2' };
    const latest = (...events) => {
      const log = scratchLog();
      log.append(...events.map((made) => ({ ...made, project: log.world.project })));
      const from = (cwd) => JSON.parse(log.world.curfew(['report', '--format', 'json'], { cwd }).stdout).session.id;
      return [log.world.project, log.world.home].map(from);
    };
    const opened = [event('session', { phase: 'start', ...morning }), prompt('Good morning', morning)];
    expect(latest(shell('ls'), ...opened)).toEqual(['s1', 's1']);
    expect(latest(shell('ls'), ...opened, event('fault', { message: 'Broken', ...morning }))).toEqual(['s2', 's2']);
  });

  test.each(['text', 'md', 'json', 'html'])('warns in %s if the session was altered', (format) => {
    const log = logWith(shell('cat key', { findings: [finding()] }), shell('ls'));
    log.sql("UPDATE events SET line = replace(line, 'critical', 'info') WHERE seq = 1");
    const { stdout, status } = log.world.curfew(['report', '--format', format, '--fail-on', 'critical']);
    expect(stdout).toMatch(/Needs a look: the record was altered.*event 1 is altered/s);
    expect(status).toBe(1);
  });

  test('notices that the end of a session was taken out, although its row was made to match', () => {
    const log = logWith(shell('ls'));
    const row = log.read((reader) => reader.session('s1'));
    log.append(shell('cat key', { findings: [finding()] }), prompt('There', { session: 's2' }));
    const db = new Database(log.path);
    db.exec('DELETE FROM events WHERE seq = 2');
    db.run(`REPLACE INTO sessions VALUES (${Object.keys(row).map(() => '?')})`, ...Object.values(row));
    db.close();
    expect(log.world.curfew(['report']).stdout).toMatch(/^Needs a look: the record was altered/);
  });

  test('--fail-on goes by severity, and fails where there is no session', () => {
    const { world } = logWith(shell('rm a', { findings: [finding({ severity: 'high' })] }));
    expect(['critical', 'high', 'grave'].map((least) => world.curfew(['report', '--fail-on', least]).status)).toEqual([
      0, 1, 2,
    ]);
    expect(scratchLog().world.curfew(['report', '--fail-on', 'critical']).status).toBe(1);
  });
});

test('a file that the agent got masked waits for nobody, and can still be approved', () => {
  const { world, agent, report } = project();
  putInProject(world, { '.env': 'DB_PASSWORD=madeUp9xQ2rT7vLp\n' });
  const [, id] = /approve (\w+)/.exec(agent.bash('cat .env').reason);
  expect(report()).toMatchObject({ level: 'minor', waiting: [], approvable: [id] });
  agent.bash('gh auth token');
  expect(report()).toMatchObject({ level: 'held', waiting: [{ subject: 'gh auth token' }] });
});

describe('a write outside the project, under curfew run', () => {
  const write = (path) => {
    const effect = writes(path);
    const outside = finding({ rule: 'outside-project', severity: 'high', verdict: 'pass', effect });
    return shell(`tee ${path}`, { effects: [effect], findings: [outside] });
  };
  const barred = (target, entry = target) =>
    event('confinement', { act: 'write', target, refused: true, grant: { list: 'run.writable', entry } });

  test.each([
    ['was refused', [write('/data/a'), barred('/data/a')], 0],
    ['was refused before, and is logged once', [write('/data/a'), barred('/data/a'), write('/data/a')], 0],
    ['is below a folder that could not be made', [write('/data/a/b'), barred('/data/a', '/data/a/')], 0],
    ['is below a refused folder, and may have a grant', [write('/data/a/b'), barred('/data/a')], 1],
    ['is another than the refused one', [write('/data/b'), barred('/data/a')], 1],
    ['was only observed', [write('/data/a'), { ...barred('/data/a'), refused: false }], 1],
  ])('that %s', (_, events, wentAhead) => expect(reportOf(...events).totals.wentAhead).toBe(wentAhead));
});
