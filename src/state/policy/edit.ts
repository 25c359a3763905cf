// Changes a list in a policy file for the user, keeping their comments. A file is never left invalid.

import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Document, isMap, isScalar, isSeq, parseDocument, YAMLMap, YAMLSeq } from 'yaml';
import { writeAtomically } from '../../base/atomic-write.js';
import { messageOf, reasonOf, UserError } from '../../base/errors.js';
import type { Json } from '../../core/model/event.js';
import { compile } from './compile/index.js';
import { readPolicyFile } from './store.js';

/** Adds the items that the list lacks, and returns those. The file, and the keys on the way, are made if need be. */
export function addToPolicyList(file: string, keyPath: readonly string[], items: readonly Json[]): Json[] {
  const added: Json[] = [];
  editPolicy(file, (document) => {
    const list = listAt(document, keyPath, file);
    for (const item of items) {
      const node = document.createNode(item, { flow: true });
      if (indexIn(list, node.toJS(document), document) >= 0) continue;
      if (list.items.length === 0) list.flow = false;
      list.add(node);
      added.push(item);
    }
    return added.length > 0;
  });
  return added;
}

/** False if the list has no such item. An emptied list stays, as `[]`: to drop an allow list would allow everything. */
export function removeFromPolicyList(file: string, keyPath: readonly string[], item: Json): boolean {
  return editPolicy(file, (document) => {
    const list = listAt(document, keyPath, file);
    const index = indexIn(list, document.createNode(item).toJS(document), document);
    if (index < 0) return false;
    const [removed] = list.items.splice(index, 1);
    // The lines above an item may be about its neighbours too.
    const above = isScalar(removed) || isMap(removed) ? removed.commentBefore : undefined;
    const next = list.items[index];
    if (above && (isScalar(next) || isMap(next))) next.commentBefore = joined(above, next.commentBefore);
    else if (above) list.comment = joined(above, list.comment);
    return true;
  });
}

const joined = (...comments: (string | null | undefined)[]): string => comments.filter(Boolean).join('\n');

const indexIn = (list: YAMLSeq, value: unknown, document: Document): number =>
  (list.toJS(document) as unknown[]).findIndex((other) => isDeepStrictEqual(other, value));

function listAt(document: Document, keyPath: readonly string[], file: string): YAMLSeq {
  let node: unknown;
  for (let depth = 0; depth <= keyPath.length; depth++) {
    const path = keyPath.slice(0, depth);
    const isLast = depth === keyPath.length;
    node = document.getIn(path, true);
    if (isLast ? isSeq(node) : isMap(node)) continue;
    const isBlank = !node || (isScalar(node) && node.value === null);
    const isInherited = path.reduce((part, key) => part?.[key], document.toJS()) != null;
    if (!isBlank || isInherited)
      throw new UserError(`${file}: ${path.join('.')} comes from a YAML alias or is not a list. Edit it yourself.`);
    const made = isLast ? new YAMLSeq() : new YAMLMap();
    if (isScalar(node)) made.commentBefore = joined(node.commentBefore, node.comment) || undefined;
    document.setIn(path, made);
    node = made;
  }
  return node as YAMLSeq;
}

function editPolicy(file: string, change: (document: Document) => boolean): boolean {
  const bytes = readPolicyFile(file) ?? Buffer.alloc(0);
  requireValid(file, bytes, 'Correct that first.');
  const before = new TextDecoder().decode(bytes);
  const document = parseDocument(before.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' '), { merge: true });
  if (!change(document)) return false;
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const after = Buffer.from(before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  requireValid(file, after, 'The file was left as it was.');
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // A policy is often a link into a repository of dotfiles.
    const real = existsSync(file) ? realpathSync(file) : file;
    const stats = statSync(real, { throwIfNoEntry: false });
    writeAtomically(real, after, stats && { mode: stats.mode & 0o777, uid: stats.uid, gid: stats.gid });
  } catch (error) {
    throw new UserError(`${file} cannot be written, because ${reasonOf(error)}.`);
  }
  return true;
}

function requireValid(file: string, bytes: Buffer, next: string): void {
  try {
    compile({ name: file, kind: 'file', bytes });
  } catch (error) {
    throw new UserError(`${messageOf(error)}\n${next}`);
  }
}
