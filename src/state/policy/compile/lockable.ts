// What `locked` can name, besides `overrides.ID`.

/** The rules that enforce each section. Lifting one of them would loosen it. */
export const ENFORCED_BY: Readonly<Record<string, readonly string[]>> = {
  filesystem: ['policy-path', 'policy-argument', 'sensitive-path'],
  network: ['policy-network'],
  commands: ['policy-command', 'policy-ask'],
  git: ['protected-branch'],
  rules: ['policy-parameters'],
};

export const LOCKABLE = [
  ...'mode unattended overrides grants detectors resources run sinks undo'.split(' '),
  ...Object.keys(ENFORCED_BY),
];
