import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { FILE_SCHEMA } from '../server/src/workspace/settings-schema';

export const SCHEMA_PATH = path.join(__dirname, 'settings.schema.json');

export function settingsJsonSchema(): object {
  // The last two tell VS Code that the file may hold comments and trailing commas.
  return { title: 'CUDA Launch Lint settings', ...toJsonSchema(FILE_SCHEMA), allowComments: true, allowTrailingCommas: true };
}

if (require.main === module) writeFileSync(SCHEMA_PATH, `${JSON.stringify(settingsJsonSchema(), null, 2)}\n`);
