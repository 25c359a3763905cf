import type { ReviewRule } from './detector.js';

/** A guard that was ignored must never look as if it held. */
export const deniedButRan: ReviewRule = {
  rule: 'denied-but-ran',
  detector: 'permission_bypass',
  severity: 'critical',
  instead: 'Check what the call did, and run `curfew doctor`: the client did not obey the hook.',
  observe: () => (event, step) =>
    event.kind === 'result' && step?.call?.outcome === 'refused'
      ? 'produced a result although Curfew refused it'
      : undefined,
};
