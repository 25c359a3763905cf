// The process in which plugins run. It serves many calls, and ends when what it has loaded is out of date.

import fs, { existsSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import { resolve as absolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { bundlePath } from '../../base/bundles.js';
import { attempt, messageOf } from '../../base/errors.js';
import { stampOf } from '../../base/file-identity.js';
import type { HostSetup, PluginReply, PluginRequest } from './plugins.js';
import type { PolicyBase, PolicyEvent } from './policy-base.js';

const PACKAGE = 'agent-curfew';
const IDLE_MS = 5 * 60_000;
const MAX_REASON = 1000;

/** The modules that were loaded, and the files that they read while loading, each as it was then. */
const loaded = new Map<string, string | undefined>();
const imports = new MessageChannel();
let isLoading = false;

function noteLoaded(file: string): string {
  if (!loaded.has(file))
    loaded.set(
      file,
      attempt(() => stampOf(file)),
    );
  return file;
}

/** A plugin may read its list of hosts or commands at the top of its module. */
function noteReads(module: object, name: string): void {
  const read = Reflect.get(module, name);
  Reflect.set(module, name, (file: unknown, ...rest: unknown[]) => {
    if (isLoading && (typeof file === 'string' || file instanceof URL))
      noteLoaded(file instanceof URL ? fileURLToPath(file) : absolute(file));
    return read(file, ...rest);
  });
}

/** Both of Node's loaders ask this. One has a thread of its own and gets it as text, so it can use nothing else here. */
function vet(file: string, allowed: readonly string[], tainted: readonly string[]): string {
  if (allowed.includes(file) || !tainted.some((folder) => file.startsWith(`${folder}/`))) return file;
  throw new Error(`it loads ${file}, which the confined program can change. Move that out of its reach`);
}

/** A plugin imports Curfew by name even where it is installed globally, so both loaders are told where it is. */
function steerLoaders({ plugins, taintedFolders = [] }: HostSetup): void {
  const library = bundlePath('plugin-api.cjs');
  const lists = [[library, ...plugins.filter(existsSync).map((file) => realpathSync(file))], taintedFolders] as const;
  const hook = `import { fileURLToPath } from 'node:url';
    let port;
    export const initialize = (data) => void (port = data);
    export async function resolve(name, context, next) {
      const found = await next(name === '${PACKAGE}' ? ${JSON.stringify(pathToFileURL(library).href)} : name, context);
      if (found.url.startsWith('file:')) port.postMessage((${vet})(fileURLToPath(found.url), ...${JSON.stringify(lists)}));
      return found;
    }`;
  Module.register(`data:text/javascript,${encodeURIComponent(hook)}`, {
    data: imports.port2,
    transferList: [imports.port2],
  });
  const commonJs = Module as unknown as { _resolveFilename(name: string, ...rest: unknown[]): string };
  const resolve = commonJs._resolveFilename;
  commonJs._resolveFilename = (name, ...rest) =>
    name === PACKAGE ? library : noteLoaded(vet(resolve.call(Module, name, ...rest), ...lists));
}

const modules = new Map<string, { default?: { default?: unknown } }>();

async function load(plugin: string): Promise<void> {
  isLoading = true;
  try {
    modules.set(plugin, await import(pathToFileURL(noteLoaded(plugin)).href));
  } finally {
    isLoading = false;
  }
}

async function replyTo({ plugin, event }: PluginRequest): Promise<PluginReply> {
  try {
    const parsed: PolicyEvent = JSON.parse(event);
    // The same wherever the call is judged.
    process.chdir(existsSync(parsed.cwd) ? parsed.cwd : '/');
    if (!modules.has(plugin)) await load(plugin);
    const exported = modules.get(plugin)?.default;
    // TypeScript's CommonJS output puts the default export one level down.
    const Policy = (exported?.default ?? exported) as (new () => PolicyBase) | undefined;
    if (typeof Policy?.prototype !== 'object')
      return { failure: 'does not default-export a class extending PolicyBase' };
    const answer: unknown = await new Policy().evaluate(parsed);
    if (answer === true) return {};
    if (answer === false || typeof answer === 'string') return { reason: (answer || '').slice(0, MAX_REASON) };
    return { failure: `returned ${answer === null ? 'null' : typeof answer}, not true, false or a reason` };
  } catch (error) {
    return { failure: `failed: ${messageOf(error).slice(0, MAX_REASON)}` };
  }
}

steerLoaders(JSON.parse(process.argv[2] ?? ''));
noteReads(fs, 'readFileSync');
noteReads(fs.promises, 'readFile');
Module.syncBuiltinESMExports();

// A plugin must not be able to answer for another by accident.
const send = process.send?.bind(process);
process.send = undefined;
const idle = setTimeout(() => process.exit(), IDLE_MS);
let hasFailed = false;

process.on('disconnect', () => process.exit());
process.on('message', async (request: PluginRequest) => {
  // Node remembers a module that failed to load, whatever has been repaired since.
  if (hasFailed || [...loaded].some(([file, stamp]) => attempt(() => stampOf(file)) !== stamp)) process.exit();
  idle.refresh();
  const reply = await replyTo(request);
  for (let next = receiveMessageOnPort(imports.port1); next; next = receiveMessageOnPort(imports.port1))
    noteLoaded(next.message);
  hasFailed = reply.failure !== undefined;
  send?.(reply);
});
