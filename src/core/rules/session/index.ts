import type { Rule } from '../rule.js';
import { afterInjection } from './after-injection.js';
import { retryAfterRefusal } from './retry-after-refusal.js';
import { toolNotAllowed } from './tool-not-allowed.js';

export const sessionRules: readonly Rule[] = [toolNotAllowed, afterInjection, retryAfterRefusal];
