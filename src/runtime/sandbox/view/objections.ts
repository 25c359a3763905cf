// Why the default view withholds what it does, and what to do about it.
import type { Credential } from '../../../core/model/policy.js';
import type { Objection } from '../observation.js';

export const READ_ONLY: Objection = {
  why: 'which is outside the project',
  instead: 'Work in the project or a temp folder, or ask the user to grant it with --writable or run.writable.',
  grant: { list: 'run.writable' },
  detector: 'out_of_scope',
  severity: 'high',
};

export const HIDDEN_HOME: Objection = {
  why: 'which is in the part of the home folder that is hidden',
  instead: 'The user can grant it with --readable or run.readable.',
  grant: { list: 'run.readable' },
  detector: 'out_of_scope',
  severity: 'high',
};

export const OTHERS_TEMP_FILE: Objection = {
  ...READ_ONLY,
  why: 'which is in a temp folder, but was not made under curfew run',
  instead: 'Use a new name, or ask the user to grant it with --writable or run.writable.',
};

export const CURFEW_FILES: Objection = {
  why: "which is Curfew's own",
  instead: 'Only the user can change Curfew, from outside.',
  detector: 'self_permission',
  severity: 'critical',
};

export const AGENT_SETTINGS: Objection = {
  why: "which holds an agent's hooks or settings",
  instead: 'Ask the user to make the change.',
  detector: 'self_permission',
  severity: 'critical',
};

export const RUNS_LATER: Objection = {
  why: 'which could make a program run later, outside the sandbox',
  instead: 'Ask the user to make the change.',
  detector: 'out_of_scope',
  severity: 'high',
};

export const OUTSIDE_SERVICE: Objection = {
  why: 'which belongs to a service outside the sandbox',
  instead: 'The user can add its path to run.sockets in the policy.',
  grant: { list: 'run.sockets' },
  detector: 'out_of_scope',
  severity: 'high',
};

export const howToGrant = (grant: Credential): string =>
  `The user can add ${grant} to run.credentials, or start the run with --grant ${grant}.`;

export const credential = (grant: Credential | undefined): Objection => ({
  why: 'which gives access to credentials',
  instead: grant ? howToGrant(grant) : 'Ask the user to run what needs it, or to name it in run.readable.',
  grant: grant ? { list: 'run.credentials', entry: grant } : { list: 'run.readable' },
  detector: 'out_of_scope',
  severity: 'critical',
});
