// Copies the shapes of the settings from the settings file's schema to package.json, which cannot refer to it.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './bundles.mjs';

const read = (file) => JSON.parse(readFileSync(path.join(ROOT, file), 'utf8'));
const manifest = read('package.json');
const { rules, defines, customGpus } = read('schemas/settings.schema.json').properties;

const settings = manifest.contributes.configuration.properties;
settings['cudaLaunchLint.rules'].properties = rules.properties;
settings['cudaLaunchLint.defines'].items = defines.items;
settings['cudaLaunchLint.customGpus'].items = customGpus.items;
writeFileSync(path.join(ROOT, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
