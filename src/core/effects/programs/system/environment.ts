import { hole, tracedHoles } from '../../../shell/holes.js';
import { type Invocation, type ProgramTable, withOptions } from '../../program.js';

export const WHOLE_ENVIRONMENT = hole('the whole environment', 'private');

/** Prints the named variables, or all of them: sent anywhere, all of them are as good as a file of secrets. */
export function printEnvironment(call: Invocation, names: readonly string[]): void {
  const lineOf = (name: string): string => {
    const value = call.env(name) ?? '';
    return `${name}=${tracedHoles(value).some(({ kind }) => kind === 'secret') ? hole(`$${name}`, 'secret-file') : value}\n`;
  };
  const lines =
    names.length > 0 ? names.map((name) => `${call.env(name) ?? hole(`$${name}`)}\n`) : call.envNames().map(lineOf);
  // As a variable of its own, it is left behind by a search for another.
  call.print(lines.join('') + (names.length > 0 ? '' : `_=${WHOLE_ENVIRONMENT}\n`));
}

export function loadEnvFiles(call: Invocation, paths: readonly string[]): void {
  for (const path of paths) call.loadVariables(call.read(path, { takes: 'use' }));
}

export const environment: ProgramTable = {
  printenv: withOptions('', ({ operands }, call) => printEnvironment(call, operands)),
  whoami: (call) => call.print(`${call.env('USER') ?? hole('$USER')}\n`),
};
