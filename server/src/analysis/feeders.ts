import { distinctBy, memoised } from '../common/collections';
import type { Formula, Named } from '../domain/formula';
import type { Config } from '../domain/launch';
import { sizesOf } from '../rules/constants';
import { nodesOf } from '../rules/formulas';
import { isInUserFile, spanKey } from '../rules/spans';

const keyOfFeeder = memoised(({ role, span }: Named): string => `${role} ${spanKey(span)}`);

/** Configs share most of their formulas. */
const namesIn = memoised((formula: Formula): readonly Named[] => {
  const names = nodesOf([formula]).filter((node) => node.kind === 'named');
  return distinctBy(
    names.filter(({ span }) => isInUserFile(span)),
    keyOfFeeder,
  );
});

/** The names behind a config's sizes and its kernel's tiles, each once. Any of them may change its occupancy. */
export const feedersOf = memoised((config: Config): readonly Named[] => {
  const formulas = new Set([...sizesOf(config).map(({ formula }) => formula), ...config.kernelFormulas]);
  return distinctBy(
    [...formulas].flatMap((formula) => namesIn(formula)),
    keyOfFeeder,
  );
});
