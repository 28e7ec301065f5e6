import assert from 'node:assert/strict';
import { inRoot } from '../support/memory-disk';
import { comparable, KERNEL, open } from './support';

export const FILE = inRoot('a.cu');
const SETTINGS = { gpu: ['sm_86'], rules: { 'unchecked-launch': 'hint' } } as const;

export function editing(text, others = {}, settings = {}) {
  const { analyzer, disk } = open({ 'a.cu': text, ...others }, { ...SETTINGS, ...settings });
  const type = (next, options = {}) => {
    analyzer.setBuffer(FILE, next);
    return analyzer.check([FILE], { mayRevise: true, ...options });
  };
  type(text);
  return { analyzer, disk, type };
}

/** Gives the report after the edit, having compared it with that of a full check. */
export function afterEdit(before, after, settings = {}, others = {}) {
  const report = editing(before, others, settings).type(after);
  const { analyzer } = open({ 'a.cu': after, ...others }, { ...SETTINGS, ...settings });
  assert.deepEqual(comparable(report), comparable(analyzer.check([FILE])));
  return report;
}

/** `«old¦new»` marks the edit. */
export const versionsOf = (code) => ['$1', '$2'].map((side) => KERNEL + code.replace(/«(.*?)¦(.*?)»/s, side));
