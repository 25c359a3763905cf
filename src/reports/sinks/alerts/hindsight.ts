// Critical findings that no single event shows, such as a refused call that ran all the same.

import type { RecordedFinding, StoredEvent } from '../../../core/model/event.js';
import { defaultPolicy } from '../../../core/model/policy.js';
import { findingsOf } from '../../../state/log/derived.js';
import { Review } from '../../review/review.js';
import type { LocalLog } from '../local-log.js';

/** How much of a session is read again, since an earlier push may have taken the event that a new one follows from. */
const LOOK_BACK = 200;

const OFF = { enabled: false };
const CRITICAL_ONLY = { ...defaultPolicy, detectors: { redundant: OFF, off_task: OFF } };

function findingsAt(review: Review, event: StoredEvent): readonly RecordedFinding[] {
  try {
    return review.add(event)?.findings ?? [];
  } catch {
    return []; // One damaged event must not hold up every later alert.
  }
}

/** Returns a function to call with each new event, in order. */
export function hindsightOver(log: LocalLog): (event: StoredEvent) => RecordedFinding | undefined {
  const reviews = new Map<string, Review>();
  return (event) => {
    let review = reviews.get(event.session);
    if (!review) {
      review = new Review(CRITICAL_ONLY);
      reviews.set(event.session, review);
      for (const earlier of log.eventsBefore(event, LOOK_BACK)) findingsAt(review, earlier);
    }
    const isNew = (finding: RecordedFinding) => finding.severity === 'critical' && !findingsOf(event).includes(finding);
    return findingsAt(review, event).find(isNew);
  };
}
