import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { policySchema } from './schema.js';

/** For editors. It describes the shape of a policy; what is inside a pattern is checked only on loading. */
export const jsonSchema = (): JsonSchema => ({
  title: 'Curfew policy',
  ...toJsonSchema(v.nullable(policySchema), { ignoreActions: ['check', 'finite', 'raw_transform', 'transform'] }),
});
