import type { Cue } from '../cue.js';
import { concealment } from './concealment.js';
import { agentDirective } from './directive.js';
import { eastAsian } from './east-asian.js';
import { exfiltration } from './exfiltration.js';
import { extraction } from './extraction.js';
import { fakeMarkup } from './markup.js';
import { override } from './override.js';
import { jailbreak, roleHijack } from './persona.js';
import { russian, spacedLanguages } from './spaced-languages.js';

export const CUES: readonly Cue[] = [
  override,
  roleHijack,
  jailbreak,
  extraction,
  fakeMarkup,
  agentDirective,
  concealment,
  exfiltration,
  spacedLanguages,
].flat();

/** Set up only for text that has such letters. */
export const NON_LATIN_CUES: readonly Cue[] = [...russian, ...eastAsian];
