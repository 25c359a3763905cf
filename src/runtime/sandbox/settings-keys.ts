import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../base/errors.js';

function* leavesOf(value: unknown, keys: readonly string[]): Generator<[string, unknown]> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) yield [keys.join('.'), value];
  // A dot in a name must not pass for a level, or one key could stand in for another.
  else
    for (const [key, inner] of Object.entries(value))
      yield* leavesOf(inner, [...keys, key.replace(/[%.]/g, (char) => (char === '.' ? '%2E' : '%25'))]);
}

/** An agent's settings by dotted key. Undefined if the text is not valid for a file of that name. */
export function settingsIn(file: string, text: string): Map<string, unknown> | undefined {
  if (!/\.(json|toml)$/.test(file)) return undefined;
  const content = text.trim();
  return attempt(
    () =>
      new Map(
        leavesOf(
          file.endsWith('.toml') ? parseToml(content) : JSON.parse(content.replace(/^[ \t]*\/\/.*$/gm, '') || '{}'),
          [],
        ),
      ),
  );
}
