// Where each shell takes its code from.
import type { Invocation, ProgramTable } from '../../program.js';

/** Shells turn options off with `+`, so theirs are not getopt's. */
function shell(call: Invocation): void {
  const on = new Set<string>();
  let next = 0;
  for (let arg = call.args[0]; arg && /^[-+]/.test(arg); arg = call.args[next]) {
    next++;
    if (arg === '--help' || arg === '--version') return;
    if (arg === '--' || arg === '-') break;
    if (/^--(rcfile|init-file)$|^[-+]\w*[oO]$/.test(arg)) next++;
    if (arg.startsWith('--')) continue;
    for (const letter of arg.slice(1)) on[arg.startsWith('-') ? 'add' : 'delete'](letter);
  }
  const [first, ...rest] = call.args.slice(next);
  if (on.has('n')) return;
  if (on.has('c')) call.shell(first ?? '', { args: rest });
  else if (first === undefined || on.has('s'))
    call.shell(call.stdin ?? '', { args: [call.name, ...call.args.slice(next)], stdin: '' });
  else call.withScript(first, (code) => call.shell(code, { args: [first, ...rest] }));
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
