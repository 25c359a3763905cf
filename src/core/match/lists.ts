import type { ListEntry, Lists } from '../model/restrictions.js';

export interface Refusal {
  /** `ask` where an allow list is set and too little is known to tell. */
  readonly verdict: 'ask' | 'deny';
  /** Follows the thing refused: "which the policy denies (/etc, policy.yaml:4)". */
  readonly why: string;
}

/** Whether a pattern covers the thing in question; undefined when that cannot be told. */
export type Covers<Pattern> = (pattern: Pattern) => boolean | undefined;

export const allowLists = <Pattern extends ListEntry>({ allow, narrow }: Lists<Pattern>): (readonly Pattern[])[] =>
  allow ? [allow, ...narrow] : [...narrow];

export const isRestricted = (lists: Lists<ListEntry>): boolean => lists.deny.length > 0 || allowLists(lists).length > 0;

export const deniedBy = ({ text, origin }: ListEntry): Refusal => ({
  verdict: 'deny',
  why: `which the policy denies (${text} in ${origin})`,
});

export function denial<Pattern extends ListEntry>(lists: Lists<Pattern>, covers: Covers<Pattern>): Refusal | undefined {
  const entry = lists.deny.find(covers);
  return entry && deniedBy(entry);
}

/** The refusal for something that an allow list leaves out. */
export function omission<Pattern extends ListEntry>(
  lists: Lists<Pattern>,
  covers: Covers<Pattern>,
): Refusal | undefined {
  let unsure: Refusal | undefined;
  for (const list of allowLists(lists)) {
    const answers = list.map(covers);
    if (answers.includes(true)) continue;
    const name = list[0] ? `allow list (${list[0].origin})` : 'empty allow list';
    if (!answers.includes(undefined)) return { verdict: 'deny', why: `which is not on the policy's ${name}` };
    unsure = { verdict: 'ask', why: `which cannot be checked against the policy's ${name}` };
  }
  return unsure;
}

export const stricter = (a: Refusal | undefined, b: Refusal | undefined): Refusal | undefined =>
  a?.verdict === 'deny' ? a : (b ?? a);
