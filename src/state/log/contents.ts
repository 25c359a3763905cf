// Takes file contents out of a call's input, leaving their size and hash.
import type { Call } from '../../core/model/call.js';
import { digestOf } from './digest.js';

const CONTENT_KEY = /^(?:contents?|file_?text|(?:old|new)_?(?:str|string|text|source|content)|edits|patch|diff)$/i;
const HEREDOC = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1(?![^\s;&|>])/;
const WRITES_FILE = /(?:^|[;&])[ \t]*(?:cat [^|;&>]{0,200}>|tee |apply_patch )[^|;&]{0,400}$/;

export function withoutFileContents(key: string, value: unknown): unknown {
  if (CONTENT_KEY.test(key)) return digestOf(value);
  return typeof value === 'string' ? withoutWrittenHeredocs(value) : value;
}

/** Some clients send a patch under the same key as a command, so only the call's actions tell the two apart. */
export function withoutPatch({ input, actions }: Call): Call['input'] {
  if (actions.some(({ kind }) => kind === 'shell')) return input;
  const isPatch = (value: unknown) => typeof value === 'string' && value.trimStart().startsWith('*** Begin Patch');
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [
      key,
      isPatch(value) && !CONTENT_KEY.test(key) ? digestOf(value) : value,
    ]),
  );
}

/** Only where the body is surely data for a file. Text that may be run stays, because it is the evidence. */
export function withoutWrittenHeredocs(command: string): string {
  if (!command.includes('<<')) return command;
  const lines = command.split('\n');
  const kept: string[] = [];
  let quotes = '';
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    kept.push(line);
    for (const [quote] of line.matchAll(/\\.|['"]/g)) {
      if (quote.length === 1 && (quotes === '' || quotes === quote)) quotes = quotes ? '' : quote;
    }
    const [, quoted, delimiter] = HEREDOC.exec(line) ?? [];
    if (!delimiter || quotes) continue;
    let end = at + 1;
    while (end < lines.length && lines[end]?.replace(/^\t+/, '') !== delimiter) end++;
    const body = lines.slice(at + 1, end).join('\n');
    const isData = WRITES_FILE.test(line.slice(-1000)) && !line.includes('#') && (quoted || !/\$\(|`/.test(body));
    if (end > at + 1) kept.push(isData ? noteOf(`${body}\n`) : body);
    at = end - 1;
  }
  return kept.join('\n');
}

function noteOf(body: string): string {
  const { bytes, sha256 } = digestOf(body);
  return sha256 ? `[${bytes} bytes, sha256 ${sha256}]` : `[${bytes} bytes]`;
}
