// Writes schema/policy.schema.json from the schema that validates policies. Run it after adding a key or a rule.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: ['src/state/policy/compile/json-schema.ts'],
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  write: false,
});
const { jsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
writeFileSync('schema/policy.schema.json', `${JSON.stringify(jsonSchema(), null, 2)}\n`);
