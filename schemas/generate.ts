import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { ANY_TARGET, generations } from '../server/src/gpu/table';
import { FILE_SCHEMA } from '../server/src/workspace/settings-schema';

export const SCHEMA_PATH = path.join(__dirname, 'settings.schema.json');

/** Editors complete a value from `examples`. An `enum` would refuse the other spellings of a name. */
function gpuNameSchema(): object {
  const gpus = generations().flatMap(({ products, architectures }) => [...products, ...architectures]);
  return { type: 'string', minLength: 1, examples: [ANY_TARGET, ...gpus].map(({ name }) => name) };
}

export function settingsJsonSchema(): object {
  const schema = toJsonSchema(FILE_SCHEMA);
  const name = { $ref: '#/definitions/gpuName' };
  const gpu = { ...(schema.properties?.gpu as object), anyOf: [name, { type: 'array', items: name }] };
  return {
    title: 'CUDA Launch Lint settings',
    ...schema,
    properties: { ...schema.properties, gpu },
    definitions: { gpuName: gpuNameSchema() },
    // These two tell VS Code that the file may hold comments and trailing commas.
    allowComments: true,
    allowTrailingCommas: true,
  };
}

if (require.main === module) writeFileSync(SCHEMA_PATH, `${JSON.stringify(settingsJsonSchema(), null, 2)}\n`);
