// The variables that a file of secrets sets. Only their names leave this file: every value is a hole.
import { isSecretVariable } from '../secrets/stores.js';
import { hole } from '../shell/holes.js';
import type { Variables } from '../shell/world.js';

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)=["']?([^\s"']*)/gm;
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[A-Za-z])[\w+=][\w+/=-]{23,}$/;
const MAX_VARIABLES = 200;
/** Stands for whatever else the file holds, so that printing the whole environment counts as printing the file. */
const THE_REST = '__';

export function dotenvVariables(label: string, text: string): Variables {
  const named = [...text.matchAll(ASSIGNMENT)].slice(0, MAX_VARIABLES).map(([, name = '', value = '']) => {
    const looksLikeKey = LOOKS_RANDOM.test(value) && !/_ID$|PUBLI/.test(name);
    const isSecret = looksLikeKey || isSecretVariable(name, undefined) || isSecretVariable(name, value);
    return [name, hole(`$${name}`, isSecret ? 'secret' : 'unknown')] as const;
  });
  return [...named, [THE_REST, hole(label, 'secret-file')]];
}
