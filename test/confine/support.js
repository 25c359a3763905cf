// Runs `curfew run` in a throw-away home folder, as this user and, under root, as an unprivileged one too.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, describe, expect, inject, onTestFinished } from 'vitest';
import { makeWorld } from '../support/world.js';

const CHECKOUT = resolve(import.meta.dirname, '../..');
const NOBODY = { uid: 65534, gid: 65534 };
const isRoot = process.getuid() === 0;
const USERS = isRoot ? { root: {}, 'an unprivileged user': NOBODY } : { 'an unprivileged user': {} };

const isNodePublic = /^\/(usr|opt)\//.test(process.execPath);

/** A copy of the built package, and of Node, that any user can read: the checkout may be in a private folder. */
function install() {
  const folder = join(inject('runFolder'), 'package');
  if (!existsSync(folder)) copyPackageTo(folder);
  const node = isNodePublic ? process.execPath : join(folder, 'bin/node');
  return { folder, node, cli: join(folder, 'dist/cli.cjs') };
}

/** Test files run side by side, so each copies apart and the first to finish renames its copy into place. */
function copyPackageTo(folder) {
  const staging = mkdtempSync(`${folder}-`);
  const native = ['koffi', '@koromix', '@photostructure', 'node-gyp-build', 'undici', 'pnpm', 'husky'].map(
    (name) => `node_modules/${name}`,
  );
  const filter = (path) => !/\/(vendor|doc|upstream)$|\/prebuilds\/(darwin|win32)/.test(path);
  for (const path of ['dist', 'package.json', ...native])
    cpSync(join(CHECKOUT, path), join(staging, path), { recursive: true, dereference: true, filter });
  for (const path of isNodePublic ? [] : ['bin', 'lib/node_modules/npm'])
    execFileSync('cp', ['-a', '--parents', path, staging], { cwd: dirname(dirname(process.execPath)) });
  chmodSync(staging, 0o755);
  try {
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  }
}

/** For tests of what does not depend on the user. */
export const describeUnprivileged = (title, define) => describeForEachUser(title, define, ['an unprivileged user']);

/** `define` is given a function that makes a machine: a world in which commands run as that user. */
export function describeForEachUser(title, define, names = Object.keys(USERS)) {
  describe.skipIf(process.platform !== 'linux')(title, () => {
    let installed;
    beforeAll(() => {
      installed = install();
    });
    for (const name of names)
      describe(`as ${name}`, () => define((files) => makeMachine(installed, USERS[name], files)));
  });
}

function makeMachine({ node, cli, folder }, user, files) {
  const world = makeWorld(files);
  const logFile = join(world.root, 'run.jsonl');
  const children = [];
  world.env.PATH = `${dirname(node)}:/usr/bin:/bin`;
  world.git('init', '-q');
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    world.remove();
  });

  /** Starts a program outside the sandbox. `done` resolves to its result, and `says` once it has printed a text. */
  function start([program, ...args], { env, input, ...options } = {}) {
    if (user.uid) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, world.root]);
    const child = spawn(program, args, { cwd: world.project, env: { ...world.env, ...env }, ...user, ...options });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output)) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    if (input !== null) child.stdin.end(input);
    const done = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
    const says = (text) =>
      until(
        () => output.stdout.match(text),
        () => `${text} in:\n${output.stdout}${output.stderr}`,
      );
    return { child, done, says };
  }

  const events = () =>
    existsSync(logFile) ? readFileSync(logFile, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [];

  /** A string is a shell script. */
  function confined(command, { policy, flags = [] } = {}) {
    if (policy) world.put({ '.curfew/policy.yaml': JSON.stringify(policy) });
    rmSync(logFile, { force: true });
    const argv = typeof command === 'string' ? ['sh', '-c', command] : command;
    return [node, cli, 'run', '--log', logFile, ...flags, '--', ...argv];
  }

  return {
    ...world,
    package: folder,
    start,
    events,
    confined,
    outside: (script, options) => start(['sh', '-c', script], options).done,
    curfew: (args, options) => start([node, cli, ...args], options).done,
    read: (path) => readFileSync(resolve(world.home, path), 'utf8'),
    has: (path) => existsSync(resolve(world.home, path)),
    async run(command, { policy, flags, ...options } = {}) {
      const result = await start(confined(command, { policy, flags }), options).done;
      const all = events();
      const targets = (refused) => (act) =>
        all.filter((event) => event.act === act && event.refused === refused).map(({ target }) => target);
      const findings = all.flatMap((event) => event.findings ?? []).map(({ evidence }) => evidence);
      return { ...result, events: all, findings, refused: targets(true), passed: targets(false) };
    },
  };
}

/** The command, run by a grandchild of the confined program. It must hold no single quote. */
export const asGrandchild = (command) => `sh -c 'sh -c "$0"; exit $?' '${command}'; exit $?`;

/** A script that prints the name of each step that succeeds. */
export const attempts = (steps) =>
  Object.entries(steps)
    .map(([name, step]) => `if (${step}) >/dev/null; then echo ${name}; fi`)
    .join('\n');

export const lines = (text) => text.split('\n').filter(Boolean);

export async function until(condition, describeWait = () => String(condition)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    const result = await condition();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`gave up waiting for ${describeWait()}`);
}

/** An HTTP server on loopback, or on a socket's path, that keeps the requests it gets. */
export async function serve(
  where = { host: '127.0.0.1', port: 0 },
  answer = (_, response) => response.end('served\n'),
) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response);
  });
  await once(server.listen(where), 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { port: server.address().port, requests, stop };
}

export async function freePort() {
  const { port, stop } = await serve();
  stop();
  return port;
}

/**
 * Runs a script confined on one machine and unconfined on its twin, and expects the same output and no finding.
 * `prepare` sets a machine up, and may return options for the run.
 */
export async function expectSameAsOutside(machine, script, prepare) {
  const [bare, world] = [machine(), machine()];
  const { env } = (await prepare(bare)) ?? {};
  const outside = await bare.outside(`set -e\n${script}`, { env });
  expect(outside.code, outside.stdout + outside.stderr).toBe(0);
  const run = await world.run(`set -e\n${script}`, await prepare(world));
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(run.stdout).toBe(outside.stdout);
  const rules = run.events.flatMap(({ findings = [] }) => findings);
  expect(rules).toEqual([]);
  return { world, run };
}

export async function mustRun(world, script, options) {
  const result = await world.outside(`set -e\n${script}`, options);
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}
