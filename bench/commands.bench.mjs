// The processor time of each command and library method, for a first day's data and for a great deal.
// ONLY=diff keeps the cases whose name holds that word. Commands that are judged are data: none is run.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolResult, toolUse } from '../test/scan/rows.js';
import { CLI, makeWorld } from '../test/support/world.js';
import { simulatedEvents } from '../test/web/simulate.js';
import { median } from './measure.mjs';
import { loadSource } from './views.mjs';

const SIZES = {
  small: { files: 20, lines: 100, calls: 5, events: 200, entries: 3, transcriptCalls: 50, rounds: 5 },
  large: { files: 3000, lines: 20_000, calls: 200, events: 20_000, entries: 500, transcriptCalls: 5000, rounds: 1 },
};
const LIBRARY = join(CLI, '../index.cjs');
const { LogWriter } = loadSource('commands', ['state/log/write/writer']);

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const isWanted = (name) => name.includes(process.env.ONLY ?? '');

/** Runs in the project. One call rewrites every file, one every third line of a long file, and the rest one file each. */
async function agentSession(library, { files, calls }) {
  const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
  const guard = new (require(library).Guard)();
  const edit = (file) => appendFileSync(`src/${file % 40}/${file}.js`, `export const more${file} = 1;\n`);
  await guard.protect('npm run codemod', () => Array.from({ length: files }, (_, file) => edit(file)));
  const renamed = readFileSync('table.csv', 'utf8').replace(/^(.*\n.*\n)row/gm, '$1line');
  await guard.protect('npm run rename', () => writeFileSync('table.csv', renamed));
  for (let call = 0; call < calls; call++) await guard.protect(`node step${call}.js`, () => edit(call % files));
  guard.close();
}

/** Runs in the project, and prints each method's milliseconds of processor time for one use. */
async function libraryUse(library, { lines, entries, rounds }) {
  const spent = {};
  const time = async (name, uses, use) => {
    const start = process.cpuUsage();
    for (let at = 0; at < uses; at++) await use(at);
    const { user, system } = process.cpuUsage(start);
    spent[name] = (user + system) / 1000 / uses;
  };
  let guard;
  await time('require and new Guard', 1, () => (guard = new (require(library).Guard)()));
  const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
  const rules = many(entries, (at) => ({
    action: 'pay',
    condition: { field: 'to', op: 'equals', value: at },
    block: true,
  }));
  const text = many(lines, (at) => `Line ${at} of the release notes says what changed in part${at}.`).join('\n');
  const script = many(entries, (at) => `grep -c name${at} src/0/0.js | tee out${at}.txt`).join('\n');
  const uses = rounds * 5;
  await time('the first judge', 1, () => guard.judge('git status'));
  await time('judge', uses * 4, (at) => guard.judge(`git diff HEAD~${at} -- src | head -50`));
  await time('judge a script', rounds, () => guard.judge(script));
  await time('judge a write', rounds, () =>
    guard.judge({ tool: 'Write', input: { file_path: 'a.md', content: text } }),
  );
  await time('check', uses * 4, (at) => guard.check('pay', { to: `account${at}` }));
  await time('check with rules', uses * 4, (at) => guard.check('pay', { to: `account${at}` }, rules));
  await time('protect', uses, (at) => guard.protect(`node step${at}.js`, () => {}));
  await time('injectDetect', rounds, () => guard.injectDetect(text));
  await time('log', rounds, () => guard.log('fetch', text));
  await time('recentLogs', uses, () => guard.recentLogs());
  await time('blockedCount', uses, () => guard.blockedCount('pay'));
  console.log(JSON.stringify(spent));
}

/** Bash counts the children too, such as git. Returns the processor's milliseconds, and the file with the output. */
function run(world, args) {
  const output = join(world.root, 'output');
  const file = openSync(output, 'w');
  const timed = ['-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', process.execPath, ...args];
  const options = { cwd: world.project, env: world.env, encoding: 'utf8', stdio: ['ignore', file, 'pipe'] };
  const { status, stderr } = spawnSync('bash', timed, options);
  closeSync(file);
  // 1 is an answer, such as "stopped".
  if (status > 1) throw new Error(`${args.join(' ')}: ${stderr}`);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { ms: (user + system) * 1000, output };
}

const runInProject = (world, program, size) =>
  run(world, ['-e', `(${program})(${JSON.stringify(LIBRARY)}, ${JSON.stringify(size)})`]);

function fill(world, size) {
  const { files, lines, events, entries, transcriptCalls } = size;
  const source = (file) => times(30, (line) => `export const name${line} = ${file * line};\n`).join('');
  world.put(Object.fromEntries(times(files, (file) => [`project/src/${file % 40}/${file}.js`, source(file)])));
  world.put({ 'project/table.csv': times(lines, (line) => `row ${line},${line * 7}\n`).join('') });
  for (const args of ['init -q', 'add -A', '-c gc.auto=0 commit -qm Start']) world.git(...args.split(' '));
  const policy = {
    filesystem: { deny_paths: times(entries, (at) => `private${at}/**`) },
    network: { deny_hosts: times(entries, (at) => `*.host${at}.example`) },
    commands: { deny_patterns: times(entries, (at) => `tool${at} release`) },
    rules: times(entries, (at) => ({
      action: 'pay',
      condition: { field: 'to', op: 'equals', value: at },
      block: true,
    })),
    sinks: [{ type: 'file', path: join(world.root, 'sink') }],
  };
  const call = (at) => toolUse(world.project, 'Bash', { command: `grep -rn name${at} src/${at % 40} | head` });
  world.put({
    '.curfew/policy.yaml': JSON.stringify(policy, null, 1),
    '.claude/projects/a/1.jsonl': times(transcriptCalls, (at) => `${call(at)}\n${toolResult('/', 'ok')}\n`).join(''),
  });
  const writer = new LogWriter(join(world.home, '.curfew/audit.db'), { resident: true });
  writer.append([...simulatedEvents({ count: events, seed: 0 })]);
  writer.append([...simulatedEvents({ count: events, seed: 1, perSession: events, days: 1 })]);
  writer.close();
  runInProject(world, agentSession, size);
  world.put({ 'export.jsonl': readFileSync(run(world, [CLI, 'export']).output) });
}

const READING = [
  '--version',
  '--help',
  'completion bash',
  'check ls',
  'policy show',
  'policy test',
  'approve',
  'grants',
  'list',
  'report',
  'report --session s1',
  'report --session s1 --format html',
  'verify',
  'verify ../export.jsonl',
  'export',
  'compact --prune-older-than 10 --dry-run',
  'scan',
  'diff',
  'diff --stat',
  'undo --list',
  'undo --session --dry-run',
  'sink status',
  'daemon status',
];
/** Each is run once, in this order. */
const CHANGING = [
  'install-hook --agent claude --no-daemon',
  'doctor',
  'sink push',
  'verify --against file',
  'undo --session --yes',
  'undo --prune --yes',
  'compact --prune-older-than 10',
  'uninstall-hook',
];

function measure(size) {
  const world = makeWorld();
  try {
    fill(world, size);
    const samples = {};
    const sample = (name, args) => (samples[name] = [...(samples[name] ?? []), run(world, args).ms]);
    const sampleCommand = (command) => sample(command, [CLI, ...command.split(' ')]);
    for (let round = 0; round < size.rounds; round++) {
      sample('node -e 0', ['-e', '0']);
      READING.filter(isWanted).forEach(sampleCommand);
    }
    CHANGING.filter(isWanted).forEach(sampleCommand);
    const commands = Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, median(all)]));
    const library = isWanted('library') && JSON.parse(readFileSync(runInProject(world, libraryUse, size).output));
    return { ...commands, ...library };
  } finally {
    world.remove();
  }
}

const [small, large] = Object.values(SIZES).map(measure);
const cell = (ms) =>
  `${ms.toFixed(ms < 10 ? 2 : 0).padStart(7)} ms ${(ms / small['node -e 0']).toFixed(2).padStart(7)}`;
console.log(
  `  ${'processor time, and its ratio to node -e 0'.padEnd(48)} ${'small'.padStart(18)} ${'large'.padStart(18)}`,
);
for (const name of Object.keys(small)) console.log(`  ${name.padEnd(48)} ${cell(small[name])} ${cell(large[name])}`);
