import { type ParsedScript, parse, type Statement } from 'unbash';
import { LimitExceeded } from './budget.js';
import { asBashSyntax, MISREAD_BY_BASH } from './zsh/syntax.js';

const MAX_RESUMPTIONS = 200;

/** What Bash's grammar refuses is tried as zsh's, whichever shell is thought to run. `errors` stay if neither fits. */
export function parseShell(code: string): ParsedScript {
  const asBash = parse(code);
  if (!asBash.errors && !MISREAD_BY_BASH.test(code)) return asBash;
  refuseIfTooDeep(asBash);
  const asZsh = parse(asBashSyntax(code));
  if (!asZsh.errors) return asZsh;
  return asBash.errors ? resumed(code, asBash) : asBash;
}

/** The code in `$(…)`, `<(…)` or backquotes. */
export function substitutedScript({ text, script }: { text: string; script?: ParsedScript }): ParsedScript | undefined {
  if (!script || (!script.errors && !MISREAD_BY_BASH.test(text))) return script;
  refuseIfTooDeep(script);
  return parseShell(text.slice(text.startsWith('`') ? 1 : 2, -1));
}

/** A shell runs the lines before a syntax error, and another may run them all, so an error must not hide what follows. */
function resumed(code: string, first: ParsedScript): ParsedScript {
  const commands: Statement[] = [];
  let rest = code;
  let script = first;
  for (let resumptions = 0; ; resumptions++) {
    refuseIfTooDeep(script);
    for (const statement of script.commands) commands.push(statement);
    const parsedTo = script.commands.reduce((furthest, { end }) => Math.max(furthest, end), 0);
    const failedAt = script.errors?.find(({ pos }) => pos >= parsedTo)?.pos ?? parsedTo;
    rest = script.errors ? rest.slice(Math.max(failedAt, 1)).replace(/^[\s;&|(){}]+/, '') : '';
    if (rest === '') return { ...first, commands };
    if (resumptions === MAX_RESUMPTIONS) throw new LimitExceeded('has too many syntax errors to analyse');
    script = parse(rest);
  }
}

/** The parser drops whatever lies below its own limit on nesting. */
export function refuseIfTooDeep(script: ParsedScript): void {
  if (script.errors?.some(({ message }) => message.includes('nesting depth'))) {
    throw new LimitExceeded('is nested too deeply to analyse');
  }
}
