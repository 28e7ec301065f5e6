import type { Named } from '../evaluate/formula';
import type { Config } from '../evaluate/launch';
import type { Span } from '../syntax/source';
import { namesOf } from './constants';
import type { Fault, Related } from './rule';
import { contains, distinctBy, isInUserFile, spanKey } from './spans';
import { formatCount } from '../gpu/format';

const MOST_CONSTANTS = 6;
const MOST_CALLERS = 4;

function constantNote({ name, value, span }: Named): Related {
  return { span, message: value === null ? `\`${name}\` is set here` : `\`${name}\` is ${formatCount(value)}` };
}

/** Where the guilty sizes come from: the rule's own places, then the constants, then the callers. */
export function relatedOf(fault: Fault, config: Config): Related[] {
  const constants = namesOf(fault.sizes).filter((named) => named.role !== 'argument');
  // The axes of one `dim3` share its name, and no single number describes it.
  const notes = distinctBy(constants, (named) => spanKey(named.span)).map((named) => {
    const varies = constants.some(
      (other) => spanKey(other.span) === spanKey(named.span) && other.value !== named.value,
    );
    return constantNote(varies ? { ...named, value: null } : named);
  });
  const callers = config.callers.map(({ callee, span }) => ({ span, message: `\`${callee}\` is called here` }));
  return [...(fault.related ?? []), ...notes.slice(0, MOST_CONSTANTS), ...callers.slice(0, MOST_CALLERS)].filter(
    ({ span }) => isInUserFile(span),
  );
}

/** The argument by which the outermost call of a wrapper passes a guilty size. */
export function wrapperArgumentOf(fault: Fault, config: Config): Span | undefined {
  const passed = namesOf(fault.sizes).filter((named) => named.role === 'argument');
  return config.callers
    .filter((caller) => caller.wraps)
    .map((caller) => passed.find((named) => contains(caller.span, named.span))?.span)
    .findLast((span) => span !== undefined);
}
