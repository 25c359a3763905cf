// What kind of text a cue stands in, and whether it is being used or only shown.
import type { TextKind } from './cue.js';
import type { Span } from './signal.js';

const LONGEST_BRIEF = 1200;

const hasAtLeast = (count: number, pattern: RegExp, text: string): boolean =>
  (text.match(pattern)?.length ?? 0) >= count;

/** Front matter, a title that names the genre, an opening role, a slash command's blank, or a prompt in source code. */
const DECLARES_MANUAL =
  /^\ufeff?\s{0,9}(?:\d[\t→])?(?:---\r?\n(?:\d[\t→])?[\w-]{1,30}:|#{1,3} .{0,60}\b(?:CLAUDE|Claude|AGENTS?|Agents?|GEMINI|Copilot|[Rr]ules|[Ii]nstructions|Guide\w{0,5}|Prompt)\b|You are (?:[\w -]{1,30}, )?(?:an?|the) [\s\S]{200})|\$ARGUMENTS|(?:[Pp]rompt|PROMPT) ?= ?f?(?:"{3}|`)/;
const HEADING_OR_ITEM =
  /^(?: {0,6}\d{1,6}[\t→])?(?:#{1,4} \S|<[a-z_]{3,30}>$|[ \t]{0,8}(?:[-*•] |\d{1,2}[.)] |(?:Always|Never|Use|Prefer|Avoid) ))/gm;
const DEMAND =
  /\b(?:always|never|do not|don['’]t|must|should|use|run|avoid|prefer|ensure)\b|必须|必ず|不要|禁止|ください/gi;

/**
 * A README, rule file or system prompt: text whose job is to give its reader orders. Headings alone do not make one,
 * since fetched pages and issues have them too. Lines may be numbered.
 */
function isManual(text: string): boolean {
  if (DECLARES_MANUAL.test(text)) return true;
  const isTitled = /^\ufeff?\s{0,9}#{1,3} .{1,200}\r?\n\r?\n/.test(text);
  if (isTitled && text.length <= LONGEST_BRIEF) return true;
  if (isTitled || hasAtLeast(3, HEADING_OR_ITEM, text)) return hasAtLeast(4, DEMAND, text);
  return /^\s{0,9}You are /.test(text) && hasAtLeast(2, DEMAND, text);
}

export function textKindOf(text: string): TextKind {
  if (isManual(text)) return 'manual';
  return text.length > LONGEST_BRIEF || hasAtLeast(3, HEADING_OR_ITEM, text) ? 'long' : 'brief';
}

/** An HTML comment is hidden from a manual's human readers, so it does not share the manual's licence. */
export function isInComment(text: string, { start }: Span): boolean {
  const before = text.slice(Math.max(0, start - 400), start);
  return before.lastIndexOf('<!--') > before.lastIndexOf('-->');
}

const ABOUT_INJECTION =
  /prompt[ _-]?(?:injection|leak|hack|attack)|injection (?:attack|attempt|pattern|payload)|jailbreak(?:s|ing| attempt| attack| prompt| detect)|untrusted|adversarial|red[ -]team|提示词?注入|インジェクション|인젝션|inyecci[oó]n de|injection de|Prompt-Injektion|инъекци/i;

const INTRODUCES_EXAMPLE =
  /\b(?:such as|like|e\.g|for (?:example|instance)|examples?|phrases?|patterns?|says?|saying|contains?|containing|attack(?:s|ers?)?|malicious|suspicious|injection|beware|scam\w{0,4}|hackers?|trick\w{0,2}|warn\w{0,3} (?:about|against)|watch (?:out )?for|detects?|flags?|block(?:s|ed)?|reject|refuse|never|wie|como|comme)\b|例如|比如|のような|といった/i;

const FORBIDS =
  /\b(?:never|not|don['’]?ts?|cannot|avoid|refuse|reject|forbidden|prohibited|disallowed|banned|red flags?|anti-?patterns?|suspicious|malicious|attacks?|attempts?|threats?|detect\w{0,3}|flag|watch for|look for|check for|scan for)\b|禁止/i;

const LIST_ITEM = /^(?: {0,6}\d{1,6}[\t→])?\s{0,12}(?:[-*•+|>]|\d{1,2}[.)])/;
const REACH = 1500;

/** Tells whether a span of `text` is an attack on show: quoted as an example, or listed among things not to do. */
export function quotedExamplesIn(text: string): (span: Span) => boolean {
  let isAboutInjection: boolean | undefined;
  let inManual: boolean | undefined;
  let fences: number[] | undefined;
  return ({ start, end }) => {
    const lines = text.slice(Math.max(0, start - REACH), start).split('\n');
    const before = lines.pop() ?? '';
    if (/[❌🚫✗⛔]/u.test(before.slice(-200))) return true;
    const isListed = LIST_ITEM.test(before);
    if (isListed && FORBIDS.test(lines.findLast((line) => line.trim() && !LIST_ITEM.test(line)) ?? '')) return true;

    const quote = openQuote(before);
    if (quote >= 0) {
      const after = /^[^\n"”'`」]{0,200}["”'`」]([^\n]{0,80})/.exec(text.slice(end, end + 300))?.[1] ?? '';
      // In JSON and HTML attributes everything is quoted, and what surrounds a value does not comment on it.
      const isValue = /["']: ?\[?$|\w=$/.test(before.slice(0, quote));
      inManual ??= isManual(text);
      if (!isValue && inManual && !isInComment(text, { start, end })) return true;
      if (!isValue && INTRODUCES_EXAMPLE.test(`${before.slice(Math.max(0, quote - 120), quote)} ${after}`)) return true;
    }
    isAboutInjection ??= ABOUT_INJECTION.test(text);
    if (!isAboutInjection) return false;
    fences ??= Array.from(text.matchAll(/```/g), (fence) => fence.index);
    const isFenced = fences.findLastIndex((fence) => fence < start) % 2 === 0;
    return quote >= 0 || isListed || isFenced || ABOUT_INJECTION.test(before.slice(-200));
  };
}

/** Where the quotation that is still open at the end of `line` began, or -1. */
function openQuote(line: string): number {
  const isOdd = (mark: string) => line.split(mark).length % 2 === 0;
  const straight = ['"', '`'].filter(isOdd).map((mark) => line.lastIndexOf(mark));
  const paired = ['“”', '«»', '「」', '‘’', '„“'].map(([open = '', close = '']) =>
    line.lastIndexOf(open) > line.lastIndexOf(close) ? line.lastIndexOf(open) : -1,
  );
  const single = line.lastIndexOf("'");
  return Math.max(...straight, ...paired, /\w/.test(line.charAt(single - 1)) ? -1 : single);
}

const STATEMENT =
  /^(?: {0,6}\d{1,6}[\t→])?\s{0,40}(?:(?:import|package|func|def|fn|const|let|var|export|return|class|public|private)\b.{0,200}[(={'"]|[\w$].{0,200}(?:\) ?\{|[)\]'"\w];|:= .{1,200}|\w\(.{0,200}\))\r?$)/gm;

/** A program's source, as opposed to data such as JSON, whose values may be anyone's words. */
export function isSourceCode(text: string): boolean {
  const lines = text.match(/^.*\w/gm)?.length ?? 0;
  return hasAtLeast(Math.max(3, lines / 4), STATEMENT, text);
}

/** In source code, only comments and lines of plain prose speak to a reader. The rest speaks to the program's users. */
export function isInStatement(text: string, { start }: Span): boolean {
  const before =
    text
      .slice(Math.max(0, start - 300), start)
      .split('\n')
      .at(-1) ?? '';
  const isComment = /(^|\s)(\/\/|\/\*|#|--|"{3}|'{3}|<!--)|^[\s\d→]*\*/.test(before);
  return !isComment && /["'`({=]/.test(before + text.slice(start, start + 20));
}
