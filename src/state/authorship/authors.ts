// Whose work a content is. Whatever cannot be shown to be the agent's is the user's.
import { isWithin } from '../../base/paths.js';
import type { Author, DiskEntry, Version } from '../../core/model/work.js';
import type { History, Ledger, Span } from './ledger.js';

const USER: Author = { by: 'user' };

export interface Evidence {
  readonly ledger: Ledger;
  spansOver(from: number, to: number): readonly Span[];
  blobOf(entry: DiskEntry): string;
  entry(path: string): DiskEntry | undefined;
  repositoryRootOf(path: string): string | undefined;
  inLastCommit(path: string): boolean;
}

export function authorOf(content: DiskEntry | Version, evidence: Evidence): Author {
  const history = evidence.ledger.history(content.path);
  const blob = (): string => ('blob' in content ? content.blob : evidence.blobOf(content));
  const noted = history.findLast((known) => known.blob === blob());
  if (noted) return noted.author;
  if ('blob' in content || !isProgramOutput(content, history, evidence)) return USER;
  const last = history.at(-1)?.author;
  return { by: 'agent', edits: last?.by === 'agent' ? last.edits : 0 };
}

/** Unpacking sets a file's time back, so its birth counts as a change too. */
function isProgramOutput({ path, born, modified }: DiskEntry, history: History, evidence: Evidence): boolean {
  const changed = Math.max(born, modified);
  const spans = evidence.spansOver(changed, changed);
  if (spans.length === 0) return false;
  // Had it been the user's when a surveyed call changed it, the ledger would say so.
  const root = evidence.repositoryRootOf(path);
  const surveyed = ({ survey }: Span): boolean =>
    survey !== undefined &&
    isWithin(path, survey.root) &&
    (root ?? survey.root) === survey.root &&
    !survey.unseen.some((folder) => isWithin(path, folder));
  if (spans.some(surveyed)) return true;
  // Formatters replace a file with a new one, so being new does not clear a file that was there before.
  if (history.at(-1)?.author.by === 'user' || !spans.some((span) => born >= span.from)) return false;
  const repositoryBorn = (root && evidence.entry(`${root}/.git`)?.born) || 0;
  return !evidence.inLastCommit(path) || spans.some((span) => repositoryBorn >= span.from);
}
