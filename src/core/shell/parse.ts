import { type ParsedScript, parse, type Statement } from 'unbash';
import { LimitExceeded } from './budget.js';

const MAX_RESUMPTIONS = 200;

/**
 * Parses shell code, carrying on after a syntax error: zsh accepts much that Bash does not, and a shell
 * runs the lines before an error in any case, so an error must not hide what follows it.
 */
export function parseShell(code: string): ParsedScript {
  const first = parse(code);
  if (!first.errors) return first;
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
