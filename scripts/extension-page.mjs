// Writes the README for the editor's Extensions view, which takes links and pictures only from https addresses. Links
// to our own files become text, and the first picture gives way to a pointer to the walkthrough, which has them all.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './bundles.mjs';

const LOCAL_PICTURE = /!\[[^\]]*\]\((?!\w+:)[^)]+\)/;
const LOCAL_LINK = /\[([^\]]*)\]\((?!#|\w+:)[^)]+\)/g;
const POINTER = 'For a tour in pictures, run **Welcome: Open Walkthrough** and choose CUDA Launch Lint.';

const page = readFileSync(path.join(ROOT, 'README.md'), 'utf8')
  .replace(LOCAL_PICTURE, POINTER)
  .replace(new RegExp(LOCAL_PICTURE, 'g'), '')
  .replace(LOCAL_LINK, '$1');
writeFileSync(path.join(ROOT, 'dist/extension-page.md'), page);
