// Shells that are started as programs: which one it is, with which options, and where its code comes from.
import { type Setting, settingsOfShell } from '../../../shell/options.js';
import type { Invocation, ProgramTable } from '../../program.js';

/** Shells turn options off with `+`, so theirs are not getopt's. */
function shell(call: Invocation): void {
  const on = new Set<string>();
  const inherited = call.env('BASHOPTS')?.split(':') ?? [];
  const settings = [...settingsOfShell(call.name.toLowerCase()), ...inherited.map((name): Setting => [name, true])];
  let next = 0;
  for (let arg = call.args[0]; arg && /^[-+]/.test(arg); arg = call.args[next]) {
    next++;
    if (arg === '--help' || arg === '--version') return;
    if (arg === '--' || arg === '-') break;
    if (/^--(rcfile|init-file|emulate)$/.test(arg)) next++;
    if (arg.startsWith('--')) {
      settings.push([arg, true]);
      continue;
    }
    for (const letter of arg.slice(1)) {
      if (letter === 'o' || letter === 'O') settings.push([call.args[next++] ?? '', arg.startsWith('-')]);
      on[arg.startsWith('-') ? 'add' : 'delete'](letter);
    }
  }
  const [first, ...rest] = call.args.slice(next);
  if (on.has('n')) return;
  if (on.has('c')) call.shell(first ?? '', { args: rest, settings });
  else if (first === undefined || on.has('s'))
    call.shell(call.stdin ?? '', { args: [call.name, ...call.args.slice(next)], stdin: '', settings });
  else call.withScript(first, (code) => call.shell(code, { args: [first, ...rest], settings }));
}

function powerShell(call: Invocation): void {
  if (call.args.some((arg) => /^-{1,2}(v|version|h|help)$/i.test(arg))) return;
  const file = call.args.find((arg) => /\.ps1$/i.test(arg));
  if (call.args.some((arg) => /^-e(c|nc\w*)?$/i.test(arg)))
    call.emit({ kind: 'evaluate', origin: 'decoder', source: '-EncodedCommand' });
  else if (!call.evaluate(file ? call.read(file) : (call.piped ?? ''))) {
    call.emit({ kind: 'unknown', what: `runs ${call.name}, whose language Curfew does not analyse`, mayDestroy: true });
  }
}

export const shells: ProgramTable = {
  'sh bash zsh dash ash ksh mksh rbash yash fish csh tcsh': shell,
  'pwsh powershell cmd': powerShell,
};
