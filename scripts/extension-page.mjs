// Writes the README as the editor's Extensions view shows it. That view follows no relative address, so pictures are
// embedded and links to other files become plain text.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './bundles.mjs';

const RELATIVE_LINK = /(!?)\[([^\]]*)\]\((?!#|\w+:)([^)]+)\)/g;

function selfContained(_link, isPicture, text, file) {
  if (!isPicture) return text;
  return `![${text}](data:image/png;base64,${readFileSync(path.join(ROOT, file), 'base64')})`;
}

const readme = readFileSync(path.join(ROOT, 'README.md'), 'utf8');
writeFileSync(path.join(ROOT, 'dist/extension-page.md'), readme.replace(RELATIVE_LINK, selfContained));
