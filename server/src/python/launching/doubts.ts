// Why sizes that are known on a path may yet be no witness to a fault.
import { memoised } from '../../common/collections';
import { type Doubt, doubt } from '../../domain/doubt';
import type { Formula } from '../../domain/formula';
import type { Size } from '../../domain/launch';
import { type Origin, type Term, unknownsIn } from '../../domain/terms';
import { formatList } from '../../gpu/format';
import { namesCapability, namesLimit } from '../../library/capabilities';
import type { Assumption } from '../paths';
import { Session } from '../session';
import { finallyBehind, nodesWithin } from '../subjects';
import { Unknowns } from '../unknowns';

/** What a condition asks about the GPU, if anything. */
const capabilityIn = memoised((unknowns: Unknowns) =>
  memoised((term: Term): Origin | undefined => {
    const inputs = finallyBehind(unknowns)(term).flatMap(
      (node) => (node.kind === 'input' && unknowns.inputs.get(node.id)) || [],
    );
    return [...unknownsIn(term), ...inputs].find(
      ({ origin }) => origin.source === 'device' || namesCapability(origin.name),
    )?.origin;
  }),
);

/** A condition that is not understood, or that holds a limit, may be there to keep these very numbers out. */
export function guardOf(
  unknowns: Unknowns,
  assumptions: readonly Assumption[],
  sizes: readonly Size[],
): Doubt | undefined {
  const own = new Set(
    nodesWithin(sizes.filter(({ value }) => value !== null && value !== 1).map(({ formula }) => formula)),
  );
  const values = new Set([
    ...sizes.map(({ value }) => value),
    sizes.reduce((product, { value }) => product * (value ?? 1), 1),
  ]);
  for (const assumption of own.size > 0 ? assumptions : []) {
    const isOpen = unknownsIn(assumption.term).some(
      ({ origin }) => origin.source !== 'data' || namesLimit(origin.name),
    );
    const tested =
      isOpen &&
      finallyBehind(unknowns)(assumption.term).find(
        (node) => node.value !== null && (own.has(node) || (node.value > 1 && values.has(node.value))),
      );
    if (tested)
      return doubt(
        'guard',
        `a condition that is not known tests ${tested.kind === 'named' ? `\`${tested.name}\`` : 'this size'}`,
      );
  }
  return undefined;
}

export function capabilityGuardOf(unknowns: Unknowns, assumptions: readonly Assumption[]): string | undefined {
  const [tested] = assumptions.flatMap(({ term }) => capabilityIn(unknowns)(term) ?? []);
  return tested && `a test of \`${tested.name}\``;
}

/** One plain input that chooses a size can go either way. Several may be related, and code out of sight may never do so. */
export function choiceDoubtOf(assumptions: readonly Assumption[]): Doubt | undefined {
  if (!assumptions.some(({ picks }) => picks)) return undefined;
  const tested = new Set(
    assumptions.filter(({ isIncidental }) => !isIncidental).flatMap(({ term }) => unknownsIn(term)),
  );
  const origins = [...tested].map(({ origin }) => origin);
  const names = [...new Set(origins.map(({ name }) => name))].filter((name) => name !== '?');
  const isPlain = tested.size === 1 && origins.every(({ source }) => source === 'data');
  const listed = formatList(names.slice(0, 3).map((name) => `\`${name}\``));
  return isPlain
    ? undefined
    : doubt(
        'choice',
        names.length > 0
          ? `it depends on ${listed}, ${names.length > 1 ? 'which may be related' : 'which is not known'}`
          : 'it depends on a loop or an exception',
      );
}

/** A written 0 that stands in a variable until something better is known. */
export function standInOf(
  { placeholders }: Session,
  { value, formula }: Size,
  isChosen: boolean,
  isLate: boolean,
): Doubt | undefined {
  if (value === null || value > 0 || formula.kind !== 'named') return undefined;
  const chain: Formula[] = [];
  for (let link: Formula = formula; link.kind === 'named'; link = link.inner) chain.push(link, link.inner);
  const isStandIn =
    chain.at(-1)!.kind === 'literal' && (isChosen || (isLate && chain.some((link) => placeholders.has(link))));
  return isStandIn ? doubt('stand-in', `\`${formula.name}\` may be set before the launch`) : undefined;
}
