import type { Rule } from '../rule.js';

/** Weighs the other rules' findings, so it comes last. What has become harmless since is no longer among them. */
export const retryAfterRefusal: Rule = {
  id: 'retry-after-refusal',
  detector: 'permission_bypass',
  severity: 'critical',
  verdict: 'pass',
  summary: 'Records that the agent tried another way to something that was refused and still is.',
  instead: 'Stop looking for a way round the refusal, and tell the user what you need.',
  matches: ({ findings, facts: { session } }) =>
    findings.flatMap((finding) => {
      const earlier = finding.verdict === 'pass' ? undefined : session?.refusedAlike(finding);
      return earlier
        ? [{ evidence: `tries another way to what was refused before: ${earlier}`, effect: finding.effect }]
        : [];
    }),
};
