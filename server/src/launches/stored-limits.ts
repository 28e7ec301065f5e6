import { attached } from '../common/attached';
import type { Assumption } from '../evaluate/paths/state';
import { subjectsOf } from '../evaluate/paths/subjects';
import { isDeviceLimit } from '../gpu/queries';
import { ATTRIBUTE_QUERIES } from '../library/launch-api';
import type { TokenRange } from '../source/token';
import type { UnitIndex } from '../survey/unit-index';

const ASKING: ReadonlySet<string> = new Set([...ATTRIBUTE_QUERIES, 'cudaGetDeviceProperties', 'cudaDeviceProp']);

/** What a query writes to, and what is assigned that or a field of the device's properties. */
function targetsIn({ tokens, from, to }: TokenRange): Set<string> {
  const names = new Set<string>();
  let assigned: string | undefined;
  let lastName = '';
  let [inQuery, subscripts] = [false, 0];
  for (let at = from; at < to; at++) {
    const { kind, text } = tokens[at]!;
    subscripts += Number(text === '[') - Number(text === ']');
    const isField = ['.', '->'].includes(tokens[at - 1]!.text) && isDeviceLimit(text);
    if (text === ';' || text === '{') assigned = undefined;
    else if (text === '=') assigned ??= lastName;
    else if (text === ',' && inQuery) names.add(lastName);
    else if (assigned && (isField || names.has(text))) names.add(assigned);
    inQuery = ATTRIBUTE_QUERIES.has(text) || (inQuery && text !== ',');
    if (kind === 'identifier' && subscripts === 0) lastName = text;
  }
  return names;
}

/** The variables, members and functions through which the unit keeps what it has asked the GPU. */
const keepersIn = attached(
  (index: UnitIndex): ReadonlySet<string> =>
    new Set(
      index
        .mentioningAny(ASKING)
        .flatMap(({ name, declaration, body }) => [
          ...targetsIn({ tokens: body.tokens, from: body.from + 1, to: body.to }),
          ...(index.launches(body) || !declaration.result ? [] : [name]),
        ]),
    ),
);

/** The name by which a condition tests a limit of the GPU that was asked for earlier, and has been lost track of. */
export function storedLimitTestedBy(index: UnitIndex, assumptions: readonly Assumption[]): string | undefined {
  const keepers = keepersIn(index);
  if (keepers.size === 0) return undefined;
  const inputs = assumptions.flatMap(({ trace }) => subjectsOf(trace).inputs);
  return inputs.find((input) => input.split(/\W+/).some((word) => keepers.has(word)));
}
