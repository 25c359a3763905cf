// YAML to a layer. The hook loads this, as a bundle of its own, only when a policy has changed.
import { isUtf8 } from 'node:buffer';
import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLError } from 'yaml';
import { messageOf, UserError } from '../../../base/errors.js';
import type { Layer, Source, Written } from '../layer.js';
import { policySchema } from './schema.js';
import { explain } from './vocabulary.js';

type Path = readonly unknown[];

const MAX_ERRORS = 10;
const STAR_HINT = 'text that starts with * must be in quotes';

const HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'this line is indented with a tab; YAML needs spaces',
  MULTIPLE_DOCS: 'a second "---" starts another document; a policy is one',
  DUPLICATE_KEY: 'this key appears twice; join the two',
  BAD_ALIAS: STAR_HINT,
  TAG_RESOLVE_FAILED: 'text that starts with ! must be in quotes',
};

/** Throws a `UserError` with a line for each fault, each starting `FILE:LINE:`. */
export function compile({ name, kind, bytes }: Source): Layer {
  if (!isUtf8(bytes)) throw new UserError(`${name}: the file is not UTF-8 text; save it as UTF-8`);
  const lineCounter = new LineCounter();
  // Text copied from a web page has no-break spaces, which YAML takes for letters.
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const at = (offset: number): string => (kind === 'variable' ? name : `${name}:${lineCounter.linePos(offset).line}`);
  const originOf = (path: Path): string => at(offsetOf(document, path));
  const refuse = (faults: readonly string[]): UserError => new UserError(faults.slice(0, MAX_ERRORS).join('\n'));

  const fence = text.search(/^```/m);
  if (fence >= 0) throw refuse([`${at(fence)}: remove this Markdown code fence`]);
  // After one syntax error, the rest are mostly its echoes.
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw refuse([`${at(error.pos[0])}: ${HINTS[error.code] ?? error.message}`]);
  const value = plainValue(document, (alias) => at(Math.max(0, text.indexOf(`*${alias}`))));

  const result = v.safeParse(policySchema, value);
  if (!result.success) {
    const issues = result.issues.flatMap((issue) => innermost(issue));
    throw refuse(issues.map((issue) => `${originOf(issue.path?.map(({ key }) => key) ?? [])}: ${explain(issue)}`));
  }
  const settings = result.output;
  if (kind === 'remote' && (settings.plugins?.length || settings.extends))
    throw refuse([`${originOf([settings.extends ? 'extends' : 'plugins'])}: a remote policy cannot load other files`]);
  return { settings, written: entriesOf(value, [], originOf) };
}

function plainValue(document: Document, placeOf: (alias: string) => string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    // To YAML, an unquoted `*.example.com` refers to an anchor.
    const alias = /^Unresolved alias.*: (.*)$/.exec(messageOf(error))?.[1];
    throw new UserError(`${placeOf(alias ?? '')}: ${alias ? `${STAR_HINT}: "*${alias}"` : messageOf(error)}`);
  }
}

/** Of a union's failures, those inside the value say more than "wrong type". */
function innermost(issue: v.GenericIssue): v.GenericIssue[] {
  const inside = issue.issues?.filter(({ path }) => path) ?? [];
  if (inside.length === 0) return [issue];
  return inside.map((inner) => ({ ...inner, path: issue.path && [...issue.path, ...(inner.path ?? [])] }));
}

/** Where the key or item at `path` starts, or else the nearest one above it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const last = path.at(-1);
  const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && String(key.value) === last)?.key;
  const node = isSeq(parent) ? parent.items[Number(last)] : key;
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

function entriesOf(value: unknown, path: readonly string[], originOf: (path: Path) => string): Written[] {
  const key = path.join('.');
  const show = (item: unknown): string =>
    typeof item === 'string' ? item : JSON.stringify(item, (name, part) => (name === 'examples' ? undefined : part));
  if (value === null) return [];
  if (Array.isArray(value) && value.length > 0)
    return value.map((item, index) => ({ key, index, text: show(item), origin: originOf([...path, index]) }));
  if (typeof value !== 'object' || Array.isArray(value)) return [{ key, text: show(value), origin: originOf(path) }];
  return Object.entries(value).flatMap(([name, part]) => entriesOf(part, [...path, name], originOf));
}
