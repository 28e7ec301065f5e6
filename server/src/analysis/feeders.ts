import { distinctBy, memoised } from '../common/collections';
import type { Named } from '../domain/formula';
import type { Config } from '../domain/launch';
import { sizesOf } from '../rules/constants';
import { nodesOf } from '../rules/formulas';
import { isInUserFile, spanKey } from '../rules/spans';

const keyOfFeeder = ({ role, span }: Named): string => `${role} ${spanKey(span)}`;

/** The names behind a config's sizes and its kernel's tiles, each once. Any of them may change its occupancy. */
export const feedersOf = memoised((config: Config): readonly Named[] => {
  const nodes = nodesOf([...sizesOf(config).map(({ formula }) => formula), ...config.kernelFormulas]);
  const names = nodes.filter((node) => node.kind === 'named').filter(({ span }) => isInUserFile(span));
  return distinctBy(names, keyOfFeeder);
});
