// Adds to and removes from JSON text without touching any other byte. jsonc-parser's own edits reformat the
// neighbouring lines, so that removing what was added would not give back the user's file.
import { getNodeValue, type JSONPath, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

/** A byte order mark is read as a space, which keeps the offsets right. */
function treeOf(text: string, errors: ParseError[] = [], comments = true): Node | undefined {
  return parseTree(text.replace(/^\uFEFF/, ' '), errors, { disallowComments: !comments, allowTrailingComma: false });
}

/** Where the text stops being JSON, if it does. */
export function syntaxErrorIn(text: string, comments: boolean): string | undefined {
  const errors: ParseError[] = [];
  treeOf(text, errors, comments);
  const [first] = errors;
  if (!first) return undefined;
  const lines = text.slice(0, first.offset).split('\n');
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${cause.toLowerCase()}`;
}

/** Of two equal keys the last counts, as it does for the agents. */
function nodeAt(text: string, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.children?.[step];
    const members = node?.type === 'object' ? node.children : undefined;
    return members?.findLast((member) => member.children?.[0]?.value === step)?.children?.[1];
  }, treeOf(text));
}

export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path);
  // The parser's objects have no prototype, and would equal no ordinary one.
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

/** Appends to the array at `path`, or with a `key` to the object there, in the style of the text around it. */
export function withAdded(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  if (!container) throw new Error(`nothing at ${path.join('.')}`);
  const last = container.children?.at(-1);
  const onOneLine = !text.trim().includes('\n') && text.includes('"');
  const step = onOneLine ? '' : (/\n([ \t]+)"/.exec(text)?.[1] ?? '  ');
  const lineStart = text.lastIndexOf('\n', container.offset) + 1;
  const outer = `${text.includes('\r\n') ? '\r\n' : '\n'}${/^[ \t]*/.exec(text.slice(lineStart))?.[0]}`;
  const [open, close] = onOneLine ? ['', ''] : [outer + step, outer];
  const name = key === undefined ? '' : `${JSON.stringify(key)}:${onOneLine ? '' : ' '}`;
  const added = open + name + JSON.stringify(value, null, step).replaceAll('\n', open);
  if (last) return splice(text, endOf(last), endOf(last), `,${added}`);
  // Whatever lay between the brackets stays after the new member.
  return splice(text, container.offset + 1, container.offset + 1, container.length === 2 ? added + close : added);
}

export function withRemoved(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === 'property' ? value.parent : value;
  const container = member?.parent;
  if (!member || !container?.children) return text;
  const index = container.children.indexOf(member);
  const [previous, next] = [container.children[index - 1], container.children[index + 1]];
  if (previous) return splice(text, endOf(previous), endOf(member));
  if (next) return splice(text, member.offset, next.offset);
  const rest = text.slice(endOf(member), endOf(container) - 1);
  return splice(text, container.offset + 1, rest.trim() ? endOf(member) : endOf(container) - 1);
}
