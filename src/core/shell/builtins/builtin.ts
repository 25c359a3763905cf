import type { Endings } from '../state.js';
import type { World } from '../world.js';

/** Changes `world`, and returns its endings unless it simply succeeds. */
export type Builtin = (args: readonly string[], world: World) => Endings | undefined;

export type BuiltinTable = Readonly<Record<string, Builtin>>;

/** Splits leading flags from the rest. Letters in `withValue` take a value. */
export function leadingFlags(args: readonly string[], withValue = ''): { flags: Map<string, string>; rest: string[] } {
  const flags = new Map<string, string>();
  let next = 0;
  for (let arg = args[0]; arg && /^-./.test(arg); arg = args[next]) {
    next++;
    if (arg === '--') break;
    for (let at = 1; at < arg.length; at++) {
      const takesValue = withValue.includes(arg.charAt(at));
      flags.set(arg.charAt(at), takesValue ? arg.slice(at + 1) || (args[next++] ?? '') : '');
      if (takesValue) break;
    }
  }
  return { flags, rest: args.slice(next) };
}
