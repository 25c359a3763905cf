// Code in a language other than the shell's. Only its common calls are recognised; a string is only ever text.

import { posix } from 'node:path';
import { hole, isKnown, traces, withoutHoles } from '../shell/holes.js';
import { meaningOf } from './languages/calls.js';
import { asPython } from './languages/dialects.js';
import { ScriptReader } from './languages/expressions.js';
import type { Invocation } from './program.js';
import { loadEnvFiles, WHOLE_ENVIRONMENT } from './programs/system/environment.js';

/** Perl, Ruby, PHP, Lua and R are close enough to Python for their plainest calls to be read the same way. */
const HASH_COMMENTS = /^(python|pypy|perl|ruby|php|lua|Rscript)/;
const SLASH_COMMENTS = /^(node|bun|deno|tsx|ts-node|zx)/;
/** Django's settings for a database in memory, and its test runner, which makes one of its own. */
const OWN_DATABASE = /['"]NAME['"]: *['"]:memory:|^from django\.test import/m;

export function runForeignCode(host: Invocation, interpreter: string, code: string, file?: string): void {
  if (!isKnown(code) && withoutHoles(code).trim() === '') {
    host.evaluate(code);
    return;
  }
  if (!HASH_COMMENTS.test(interpreter) && !SLASH_COMMENTS.test(interpreter)) return;
  const script = file === undefined ? undefined : host.target(file);
  const path = script?.resolved ? script.path : undefined;
  const constant = (name: string): string | undefined => {
    const variable = /^(?:os\.environ|environ|process\.env|ENV)\.(\w+)$/.exec(name)?.[1];
    if (variable) return host.env(variable) ?? hole(`$${variable}`);
    if (name === 'os.environ' || name === 'process.env')
      return traces(WHOLE_ENVIRONMENT, ...host.envNames().map((one) => host.env(one)));
    if (name === 'Dir.home') return host.env('HOME');
    if (name === '__file__' || name === '__filename') return path;
    return name === '__dirname' || name === 'import.meta.dirname' ? path && posix.dirname(path) : undefined;
  };
  if (/\b(import|require) ?\(?['"]dotenv\/config['"]/.test(code)) loadEnvFiles(host, ['.env']);
  const commentsWithHash = HASH_COMMENTS.test(interpreter);
  const traits = {
    isJavaScript: !commentsWithHash,
    databases: OWN_DATABASE.test(code) ? [true] : [],
    selects: /\b(if|unless|filter)\b|&&|\?/.test(code),
  };
  new ScriptReader({ commentsWithHash, constant, call: (call) => meaningOf(call, host, traits) }).read(
    asPython(code, interpreter),
  );
  host.print(hole(`$(${interpreter})`));
}
