// Words, pipes and file contents are plain strings in which each unresolved part is a "hole".
// A hole is spelled with Unicode's noncharacters, so it survives slicing, joining and being parsed again as shell,
// and it remembers where its text would come from.

const KINDS = [
  'unknown',
  /** A tool's own shell set-up, as in `eval "$(pyenv init -)"`. */
  'setup',
  /** The content of the file at the label, read only if something needs it. */
  'file',
  /** The rest of any path below the folder before it; the label has the name globs, between slashes. */
  'match',
  // From here on the origin is traced through whatever is computed from the hole.
  'network',
  'decoder',
  'secret-file',
  'secret',
  /** Lines of `ps`, or process ids. The label says which processes, if it is a broad choice. */
  'processes',
  /** A secret file's own lines, or some of them. Whatever is computed from them is a `secret-file` again. */
  'secret-lines',
  /** A secret file, or the part of one, that has no secret in it. */
  'settings',
  /** Fit to be shown, but not to be sent: a database, the whole environment. */
  'private',
] as const;
export type HoleKind = (typeof KINDS)[number];

export interface Hole {
  readonly kind: HoleKind;
  /** What to show for it: `$BUILD_DIR`, a host, a secret's name. */
  readonly label: string;
}

const FIRST_KIND = 0xfdd0;
const FIRST_DIGIT = 0xfde0;
const MAX_LABEL = 400;
const ANY_HOLE = /[\ufdd0-\ufddb]/;
const HOLES = /[\ufdd0-\ufddb][\ufde0-\ufdef]*/g;
const TRACED_HOLES = /[\ufdd4-\ufddb][\ufde0-\ufdef]*/g;
const markOf = (kind: HoleKind): string => String.fromCharCode(FIRST_KIND + KINDS.indexOf(kind));

export function hole(label: string, kind: HoleKind = 'unknown'): string {
  const codes = [FIRST_KIND + KINDS.indexOf(kind)];
  for (const byte of Buffer.from(shown(label).slice(0, MAX_LABEL))) {
    codes.push(FIRST_DIGIT + (byte >> 4), FIRST_DIGIT + (byte & 15));
  }
  return String.fromCharCode(...codes);
}

function decode(spelling: string): Hole {
  const digit = (index: number): number => spelling.charCodeAt(index) - FIRST_DIGIT;
  const bytes = Buffer.allocUnsafe((spelling.length - 1) >> 1).map(
    (_, at) => digit(2 * at + 1) * 16 + digit(2 * at + 2),
  );
  return { kind: KINDS[spelling.charCodeAt(0) - FIRST_KIND] ?? 'unknown', label: bytes.toString() };
}

export const isKnown = (text: string): boolean => !ANY_HOLE.test(text);

/** The text for people: each hole is replaced by its label. */
export const shown = (text: string): string =>
  fill(text, ({ kind, label }) =>
    kind === 'file' ? `$(cat ${label})` : kind === 'match' ? `**/${label || '*'}` : label,
  );

/** Replaces each hole for which `filling` has a text. */
export const fill = (text: string, filling: (hole: Hole) => string | undefined): string =>
  isKnown(text) ? text : text.replace(HOLES, (spelling) => filling(decode(spelling)) ?? spelling);

/** The text before the first hole. */
export const knownPrefix = (text: string): string => (isKnown(text) ? text : text.slice(0, text.search(ANY_HOLE)));

export const withoutHoles = (text: string): string => text.replace(HOLES, '');

export const holesIn = (text: string): Hole[] => [...new Set(text.match(HOLES))].map(decode);

/** Just the holes whose origin matters. Whatever is computed from `texts` should carry these along. */
export const traces = (...texts: readonly (string | undefined)[]): string =>
  [...new Set(texts.flatMap((text) => text?.match(TRACED_HOLES) ?? []))]
    .join('')
    .replaceAll(markOf('secret-lines'), markOf('secret-file'));

export const isFromSecretFile = ({ kind }: Pick<Hole, 'kind'>): boolean =>
  kind === 'secret-file' || kind === 'secret-lines' || kind === 'settings';

export const tracedHoles = (text: string): Hole[] => holesIn(traces(text));

/** Something unknown that is computed from `texts`. */
export const derived = (label: string, ...texts: readonly (string | undefined)[]): string =>
  traces(...texts) || hole(label);

/** What is left when secrets are counted, hashed or cut away. */
export const withoutSecrets = (text: string): string =>
  fill(text, ({ kind, label }) =>
    kind === 'secret' || kind === 'private' || isFromSecretFile({ kind }) ? hole(label) : undefined,
  );
