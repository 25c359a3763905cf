// The process in which plugins run: a request a line on standard input, a line for each plugin on descriptor 3.
import { existsSync, realpathSync, writeSync } from 'node:fs';
import Module from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { bundlePath } from '../../base/bundles.js';
import { messageOf } from '../../base/errors.js';
import type { PluginReply, PluginRequest } from './plugins.js';

const PACKAGE = 'agent-curfew';
const REPLIES = 3;
const MAX_REASON = 1000;

/** Both of Node's loaders ask this. One has a thread of its own and gets it as text, so it can use nothing else here. */
function vet(file: string, allowed: readonly string[], tainted: readonly string[]): string {
  if (allowed.includes(file) || !tainted.some((folder) => file.startsWith(`${folder}/`))) return file;
  throw new Error(`it loads ${file}, which the confined program can change. Move that out of its reach`);
}

/** A plugin imports Curfew by name even where it is installed globally, so both loaders are told where it is. */
function steerLoaders({ plugins, taintedFolders = [] }: PluginRequest): void {
  const library = bundlePath('plugin-api.cjs');
  const lists = [[library, ...plugins.filter(existsSync).map((file) => realpathSync(file))], taintedFolders] as const;
  const hook = `import { fileURLToPath } from 'node:url';
    export async function resolve(name, context, next) {
      const found = await next(name === '${PACKAGE}' ? ${JSON.stringify(pathToFileURL(library).href)} : name, context);
      if (found.url.startsWith('file:')) (${vet})(fileURLToPath(found.url), ...${JSON.stringify(lists)});
      return found;
    }`;
  Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  const commonJs = Module as unknown as { _resolveFilename(name: string, ...rest: unknown[]): string };
  const resolve = commonJs._resolveFilename;
  commonJs._resolveFilename = (name, ...rest) =>
    name === PACKAGE ? library : vet(resolve.call(Module, name, ...rest), ...lists);
}

async function replyOf(plugin: string, event: PluginRequest['event']): Promise<PluginReply> {
  try {
    const { default: exported } = await import(pathToFileURL(plugin).href);
    // TypeScript's CommonJS output puts the default export one level down.
    const Policy = exported?.default ?? exported;
    if (typeof Policy?.prototype !== 'object')
      return { failure: 'does not default-export a class extending PolicyBase' };
    const answer = await new Policy().evaluate(structuredClone(event));
    if (answer === true) return {};
    if (answer === false || typeof answer === 'string') return { reason: (answer || '').slice(0, MAX_REASON) };
    return { failure: `returned ${answer === null ? 'null' : typeof answer}, not true, false or a reason` };
  } catch (error) {
    return { failure: `failed: ${messageOf(error).slice(0, MAX_REASON)}` };
  }
}

let isFirst = true;
for await (const line of createInterface({ input: process.stdin })) {
  const request: PluginRequest = JSON.parse(line);
  if (isFirst) steerLoaders(request);
  isFirst = false;
  for (const plugin of request.plugins) writeSync(REPLIES, `${JSON.stringify(await replyOf(plugin, request.event))}\n`);
}
// A timer or socket that a plugin left open must not hold up the call.
process.exit(0);
