import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonSchema } from '../../src/state/policy/compile/json-schema.ts';

test('schema/policy.schema.json is current (`npm run generate` writes it)', () => {
  const published = JSON.parse(readFileSync(new URL('../../schema/policy.schema.json', import.meta.url), 'utf8'));
  expect(published).toEqual(jsonSchema());
});
