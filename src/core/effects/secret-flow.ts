// What stands in for the content of a file with secrets in it, as that flows through a call.

import { dirname } from 'node:path';
import { unlessGitFails } from '../../base/errors.js';
import { isBelow } from '../../base/paths.js';
import type { Facts } from '../model/facts.js';
import type { FileFacts } from '../model/files.js';
import { isDatabaseFile } from '../model/regenerable.js';
import type { Secret } from '../model/secret.js';
import type { Target } from '../model/target.js';
import { display } from '../places/names.js';
import { allSecrets } from '../secrets/around.js';
import { leaksIn, leaksInFile } from '../secrets/leaks.js';
import { secretsToKeepBack } from '../secrets/mask.js';
import { secretSettingsIn } from '../secrets/settings.js';
import { MAX_SETTINGS_BYTES, type SecretFile, secretsOfFile } from '../secrets/stores.js';
import { fill, hole, isFromSecretFile, tracedHoles, withoutHoles } from '../shell/holes.js';
import type { Variables } from '../shell/world.js';

/** Ordinary files are read for the secrets in them only on a second look, at a call that sends or shows them. */
export type Concern = 'sent' | 'shown';

interface Held extends Omit<SecretFile, 'secrets'> {
  readonly path: string;
  readonly secrets?: readonly { readonly start: number; readonly end: number }[];
  /** What gives away a file that has an ordinary name. */
  readonly holds?: string;
}

const ASSIGNMENT = /^[ \t\ufeff]*(?:export[ \t]+)?([A-Za-z_]\w*)=.*/gm;
const MAX_VARIABLES = 200;
/** Stands for whatever else the file holds, so that printing the whole environment counts as printing the file. */
const THE_REST = '__';
const DUMP = /\.(dump|bson|rdb|sql(\.(gz|zip|bz2|xz|zst))?)$/i;
/** All the files that one call sends. */
const MAX_SEARCHED = 64 * 2 ** 20;

export class SecretFlow {
  /** By the labels of their stand-ins. */
  private readonly held = new Map<string, Held>();
  private searched = 0;

  constructor(
    private readonly facts: Facts,
    private readonly files: FileFacts,
    private readonly cwd: string,
    private readonly concern?: Concern,
  ) {}

  /** Undefined for an ordinary file. */
  standIn(target: Target): string | undefined {
    const name = target.resolved ? target.path : target.text;
    const named = /^\/proc\/[^/]+\/environ$/.test(name) ? {} : secretsOfFile(target, this.facts, this.files);
    if (!named && !(this.concern && target.resolved)) return undefined;
    const label = display(target, this.facts);
    if (!named && this.concern === 'sent' && this.isIgnoredDatabase(name))
      return hole(`the database ${label}`, 'private');
    const file = named ? { ...named, path: name } : this.search(name);
    if (!file) return undefined;
    if (target.resolved) this.held.set(label, file);
    return hole(label, !file.secrets ? 'secret-file' : file.secrets.length > 0 ? 'secret-lines' : 'settings');
  }

  /** The secret files that a search of the whole folder would come upon, where that matters. */
  metBelow(folder: Target): string[] {
    return this.concern && folder.resolved ? this.filesBelow(folder.path) : [];
  }

  /** The files in which secrets are known to be. */
  filesBelow(folder: string): string[] {
    const paths = new Set(allSecrets(this.cwd, this.facts).flatMap(({ path }) => path ?? []));
    return [...paths].filter((path) => isBelow(path, folder));
  }

  /** Takes out the secret files of which `show` lets no secret through. It returns undefined if it cannot tell. */
  narrowed(text: string, show: (content: string) => string | undefined): string {
    return fill(text, ({ kind, label }) => {
      const { text: content, secrets = [] } = (kind === 'secret-lines' && this.held.get(label)) || {};
      const shown = content === undefined ? undefined : show(content);
      if (content === undefined || shown === undefined) return undefined;
      const parts = secrets.flatMap(({ start, end }) => content.slice(start, end).split(/\r?\n|\\n/));
      return parts.some((part) => part.trim() !== '' && shown.includes(part.trim()))
        ? undefined
        : hole(label, 'settings');
    });
  }

  /** The secrets that `text` is made from. */
  shownBy(text: string): Secret[] {
    return tracedHoles(text).flatMap(({ kind, label }) => {
      if (kind !== 'secret' && kind !== 'secret-file') return [];
      const { path, holds } = this.held.get(label) ?? {};
      return { name: label, stored: kind === 'secret-file', path, holds };
    });
  }

  /** Also those that are spelled out in it, and what is private without being a credential. */
  sentBy(text: string): Secret[] {
    const isPrivate = tracedHoles(text).flatMap(({ kind, label }) => (kind === 'private' ? label : []));
    const spelledOut = leaksIn(withoutHoles(text), this.cwd, this.facts).map(({ what }) => what);
    return [
      ...this.shownBy(text),
      ...[...new Set([...isPrivate, ...spelledOut])].map((name) => ({ name, stored: false })),
    ];
  }

  /** The variables that the secret files in `text` set. Only their names are kept: every value is a hole. */
  variablesIn(text: string, spend: (content: string) => string): Variables {
    return tracedHoles(text)
      .filter(isFromSecretFile)
      .flatMap(({ label }) => {
        const file = this.held.get(label);
        const content = spend(file?.text ?? (file && this.files.text(file.path, MAX_SETTINGS_BYTES)) ?? '');
        const secrets = file?.secrets ?? secretSettingsIn(content);
        const named = [...content.matchAll(ASSIGNMENT)]
          .slice(0, MAX_VARIABLES)
          .map(({ 0: line, 1: name = '', index }) => {
            const isSecret = secrets.some(({ start }) => start >= index && start < index + line.length);
            return [name, hole(`$${name}`, isSecret ? 'secret' : 'unknown')] as const;
          });
        return [...named, [THE_REST, hole(label, file?.secrets?.length === 0 ? 'settings' : 'secret-file')] as const];
      });
  }

  private search(path: string): Held | undefined {
    if (this.files.kind(path) !== 'file' || this.searched > MAX_SEARCHED) return undefined;
    const isShown = this.concern === 'shown';
    const text = (isShown ? this.files.text(path, MAX_SETTINGS_BYTES) : this.facts.work?.unpacked(path)) ?? '';
    this.searched += text.length;
    const secrets = isShown
      ? secretsToKeepBack(text, path, this.cwd, this.facts)
      : leaksInFile(text, path, this.cwd, this.facts);
    return secrets[0] && { path, text, secrets, holds: secrets[0].what };
  }

  private isIgnoredDatabase(path: string): boolean {
    const { work } = this.facts;
    if (!(isDatabaseFile(path) || DUMP.test(path)) || !work?.entry(path)?.size || work.regenerable(path)) return false;
    return unlessGitFails(false, () => work.repository(dirname(path))?.ignores(path) ?? false);
  }
}
