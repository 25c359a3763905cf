import type { Rule } from '../rule.js';
import { policyArgument } from './policy-argument.js';
import { policyCommand } from './policy-command.js';
import { policyIncomplete } from './policy-incomplete.js';
import { policyNetwork } from './policy-network.js';
import { policyParameters } from './policy-parameters.js';
import { policyPath } from './policy-path.js';
import { sensitivePath } from './sensitive-path.js';

export const policyRules: readonly Rule[] = [
  policyIncomplete,
  policyPath,
  policyArgument,
  policyNetwork,
  policyCommand,
  policyParameters,
  sensitivePath,
];
