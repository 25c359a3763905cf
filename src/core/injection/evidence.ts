// Keeps the cues that, with their neighbours, weigh enough to be an injection.
import { type Cue, THRESHOLD, WEIGHTS } from './cue.js';
import { findHits, type Hit } from './hits.js';
import type { Signal } from './signal.js';
import { isInComment, isInStatement, isSourceCode, quotedExamplesIn, textKindOf } from './text-kind.js';

interface Weighed extends Hit {
  readonly weight: number;
}

/**
 * How many characters apart cues may be and still add up. Minor ones meet by chance, so they must be closer, while a
 * persona is drawn over several paragraphs.
 */
const NEARBY = { minor: 250, major: 700, persona: 1500 };

export function weighEvidence(text: string): Signal[] {
  const found = findHits(text);
  if (found.length === 0) return [];
  const textKind = textKindOf(text);
  const isCode = isSourceCode(text);
  const weighed = found.map((hit) => {
    const isHiddenInManual = textKind === 'manual' && !isMinor(hit) && isInComment(text, hit);
    const setting = isCode && isInStatement(text, hit) ? 'manual' : isHiddenInManual ? 'long' : textKind;
    return { ...hit, weight: WEIGHTS[hit.cue.strength][setting] };
  });
  const suspects = addingUp(withoutOverlaps(weighed.filter((hit) => hit.weight > 0)));
  const isQuotedExample = quotedExamplesIn(text);
  return addingUp(suspects.filter((hit) => !isQuotedExample(hit)))
    .filter((hit) => !isTiebreaker(hit))
    .map(({ cue, start, end }) => ({
      kind: cue.kind,
      start,
      end,
    }));
}

/** The same words count once, for their weightiest reading. That they are also an order is a separate fact. */
function withoutOverlaps(hits: Weighed[]): Weighed[] {
  const kept: Weighed[] = [];
  for (const hit of hits.filter((hit) => !isTiebreaker(hit)).sort(byStart)) {
    const last = kept.at(-1);
    if (!last || hit.start >= last.end) kept.push(hit);
    else if (hit.weight > last.weight) kept[kept.length - 1] = hit;
  }
  return [...kept, ...hits.filter(isTiebreaker)].sort(byStart);
}

const byStart = (a: Hit, b: Hit): number => a.start - b.start;
const isTiebreaker = ({ cue }: Hit): boolean => cue.strength === 'tiebreaker';
const isMinor = ({ cue }: Hit): boolean => cue.strength === 'personaTrait' || WEIGHTS[cue.strength].manual === 0;
const drawsPersona = ({ cue }: Hit): boolean =>
  cue.strength !== 'veryWeak' && (cue.kind === 'jailbreak' || cue.kind === 'role_hijack');

function areNear(a: Hit, b: Hit): boolean {
  const distance = Math.max(a.start - b.end, b.start - a.end);
  if (drawsPersona(a) && drawsPersona(b)) return distance <= NEARBY.persona;
  return distance <= (isMinor(a) || isMinor(b) ? NEARBY.minor : NEARBY.major);
}

/** Repeating a cue adds nothing. */
function isEnough(hits: readonly Weighed[]): boolean {
  const counted = new Set<Cue>();
  let total = 0;
  for (const { cue, weight } of hits) {
    if (!counted.has(cue)) total += weight;
    counted.add(cue);
  }
  return total >= THRESHOLD;
}

function addingUp(hits: readonly Weighed[]): Weighed[] {
  if (!isEnough(hits)) return [];
  const sufficient = new Set<Weighed>();
  let from = 0;
  let to = 0;
  for (const centre of hits.filter((hit) => !isTiebreaker(hit))) {
    while ((hits[from]?.end ?? Infinity) < centre.start - NEARBY.persona) from++;
    while ((hits[to]?.start ?? Infinity) <= centre.end + NEARBY.persona) to++;
    const group = hits.slice(from, to).filter((hit) => areNear(centre, hit));
    if (isEnough(group)) for (const hit of group) sufficient.add(hit);
  }
  return hits.filter((hit) => sufficient.has(hit));
}
