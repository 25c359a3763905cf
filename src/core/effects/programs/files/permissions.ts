import { display } from '../../../places/names.js';
import { zoneOf } from '../../../places/zones.js';
import { type Invocation, type ProgramTable, quiet } from '../../program.js';
import { matchedBelow } from '../../targets.js';

/** What a mode hands to other users. */
export function grantsOf(mode: string): string[] {
  const octal = /^[0-7]{3,5}$/.test(mode) ? Number.parseInt(mode, 8) : 0;
  const clauses = mode.split(',');
  const setuid = octal & 0o4000 || clauses.some((clause) => /^([ugoa]*[ua][ugoa]*)?[+=][rwxXt]*s/.test(clause));
  const writable = octal & 0o002 || clauses.some((clause) => /^[ugoa]*[oa][ugoa]*[+=][rxXst]*w/.test(clause));
  return [...(setuid ? ['setuid'] : []), ...(writable ? ['world-writable'] : [])];
}

function permit(call: Invocation, paths: readonly string[], recursive: boolean, grants: readonly string[] = []): void {
  for (const path of paths) {
    const matched = matchedBelow(path);
    const whole = matched && !matched.only;
    const target = call.target(whole ? matched.folder : path);
    call.emit({ kind: 'permit', target, recursive: recursive || matched !== undefined });
    const inTemp = target.resolved && zoneOf(target.path, call.facts) === 'temp';
    for (const grant of grants) {
      if (grant === 'setuid' || !inTemp)
        call.emit({ kind: 'escalate', what: `makes ${display(target, call.facts)} ${grant}` });
    }
  }
}

export const permissions: ProgramTable = {
  chmod: quiet('R|recursive reference=', (options, call) => {
    // A mode such as `-w` looks like an option.
    const hasMode = !options.has('reference', 'r', 'w', 'x');
    const [mode = '', ...paths] = hasMode ? options.operands : ['', ...options.operands];
    permit(call, paths, options.has('recursive'), grantsOf(mode));
  }),
  'chown chgrp chflags': quiet('R|recursive reference= from=', (options, call) =>
    permit(call, options.operands.slice(options.has('reference') ? 0 : 1), options.has('recursive')),
  ),
  'chattr setfacl': quiet('R|recursive m|modify= x|remove= set=', (options, call) =>
    permit(
      call,
      options.operands.filter((operand) => !/^[+=]/.test(operand)),
      options.has('recursive'),
    ),
  ),
  setcap: (call) => call.emit({ kind: 'escalate', what: 'gives a program capabilities of root' }),
};
