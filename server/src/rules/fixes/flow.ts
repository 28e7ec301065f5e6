// Follows a piece of text to all that takes its value. A fix may edit it only if every way ends in the launch's shape.
import { type Span, textOf } from '../../source/source';
import type { Token, TokenRange } from '../../source/token';
import type { Subject } from '../rule';
import { contains } from '../spans';
import { definitionsOf, macroAround, variableAround } from './text/definitions';
import { mentionsOf } from './text/mentions';
import { isArithmetic } from './text/purity';
import { bracketsOf, callAround, type Place, placeAt, placesOf, rangeOf, spanOfRange, tokenAt } from './text/tokens';
import type { Holder } from './titles';

export type Side = 'grid' | 'block';

export interface Flow {
  /** The arguments of the launch that change with the text. */
  readonly sides: ReadonlySet<Side>;
  /** The constant that it is written in, or the wrapper that it is passed to; undefined at the launch. */
  readonly holder: Holder | undefined;
  /** The outermost call by which it gets into a wrapper. */
  readonly call: Span | undefined;
  /** An `#ifndef` lets another build give it another value. */
  readonly isDefault: boolean;
}

const MAX_PLACES = 200;

/** A macro that launches may use its argument for more than the launch. */
function isPassedOnce(place: Place, { launch, surroundings }: Subject): boolean {
  const macro = placeAt(launch.at);
  const args = macro && rangeOf(launch.at) && callAround({ ...macro, at: macro.at + 2 })?.args;
  const index = args?.findIndex(({ from }) => from === place.at) ?? -1;
  const definitions = macro ? definitionsOf(tokenAt(macro).text, surroundings.files()) : [];
  return (
    definitions.length > 0 &&
    definitions.every(({ parameters, body: { tokens, from } }) => {
      const texts = tokens.slice(from).map(({ text }) => text);
      const parameter = parameters[index];
      const once = texts.filter((text) => text === parameter).length === 1;
      return once && /<< <(?!.*>> >.*<< <)/.test(texts.slice(0, texts.indexOf(parameter!)).join(' '));
    })
  );
}

/** The text of the launch's grid or block, if nothing else reads it. */
export function argumentText(subject: Subject, side: Side): TokenRange | undefined {
  const { launch, config } = subject;
  const { editable } = config[side];
  const [range, start] = [editable && rangeOf(editable), placeAt(launch.at)];
  // A `cudaLaunchConfig_t` holds both shapes, and the driver's call spreads each over three arguments.
  const hasOneArgument = /^(<<<|cudaLaunch(Cooperative)?Kernel)$/.test(launch.form);
  if (!range || !start || range.tokens !== start.tokens || !hasOneArgument) return undefined;
  const written = textOf(launch.at);
  if (!written.startsWith('<') && written !== launch.form)
    return isPassedOnce({ ...start, at: range.from }, subject) ? range : undefined;
  const { around } = bracketsOf(range.tokens);
  return around[range.from] === (launch.form === '<<<' ? around[start.at] : start.at + 1) ? range : undefined;
}

/** One step of a flow: the expression that holds a place, and where its value is used in turn. */
interface Step {
  readonly value: TokenRange;
  readonly holder: Token;
  readonly uses: readonly Place[] | undefined;
  readonly call?: Span;
}

function intoWrapper(place: Place, { config, surroundings }: Subject): Step | undefined {
  for (let call = callAround(place); call; call = callAround({ ...place, at: call.args[0]!.from - 1 })) {
    const { callee, args, index } = call;
    const caller = config.callers.find((one) => one.callee === callee.text && contains(one.span, callee));
    if (!caller) continue;
    const [wrapper, ...overloads] = definitionsOf(callee.text, surroundings.files());
    const [parameter, value] = [wrapper?.parameters[index], args[index]];
    if (wrapper?.kind !== 'function' || overloads.length > 0 || !parameter || !value) return undefined;
    const { tokens, from, to } = wrapper.body;
    const [name] = placesOf(parameter, [wrapper.name.file]).filter((one) => tokenAt(one).start > wrapper.name.start);
    const uses = name && mentionsOf(tokenAt(name), { tokens, from: from - 1, to }, surroundings);
    return { value, holder: callee, uses, call: caller.span };
  }
  return undefined;
}

function stepFrom(place: Place, subject: Subject): Step | undefined {
  const { surroundings } = subject;
  const macro = macroAround(place);
  if (macro) {
    const uses = place.at >= macro.body.from ? mentionsOf(macro.name, undefined, surroundings) : undefined;
    return { value: macro.body, holder: macro.name, uses };
  }
  const variable = variableAround(place);
  if (!variable) return intoWrapper(place, subject);
  const uses = variable.isExternal ? undefined : mentionsOf(variable.name, variable.block, surroundings);
  return { value: variable.value, holder: variable.name, uses };
}

/** Undefined unless every use is in sight and leads to the grid or the block of this launch, or `isAlike`. */
export function flowFrom(text: Span, subject: Subject, isAlike?: (use: Place) => boolean): Flow | undefined {
  const start = placeAt(text);
  if (!start) return undefined;
  const files = subject.surroundings.files();
  const ends = (['grid', 'block'] as const).map((side) => ({ side, range: argumentText(subject, side) }));
  const sides = new Set<Side>();
  const steps: Step[] = [];
  let isDefault = false;

  const places = new Set([start]);
  for (const place of places) {
    const end = ends.find(({ range }) => range && contains(spanOfRange(range), tokenAt(place)));
    if (end?.range) {
      if (!isArithmetic(end.range, files)) return undefined;
      sides.add(end.side);
    } else if (place.directive?.name === 'ifndef') isDefault = true;
    else if (!isAlike?.(place)) {
      const step = stepFrom(place, subject);
      if (!step?.uses?.length || places.size > MAX_PLACES || !isArithmetic(step.value, files)) return undefined;
      steps.push(step);
      for (const use of step.uses) places.add(use);
    }
  }
  return { sides, holder: steps[0]?.holder, call: steps.find(({ call }) => call)?.call, isDefault };
}
