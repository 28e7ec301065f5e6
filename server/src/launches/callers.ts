import type { Caller } from '../domain/launch';
import { chainOf } from '../domain/trace';
import type { Observation } from '../evaluate/findings/observation';
import { sharedSpanOf } from '../frontend/cpp/locate';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import { lastName } from '../frontend/cpp/semantics/syntax-queries';
import type { TokenRange } from '../source/token';

/** A lambda goes by the variable that holds it. */
function calleeName({ declaration }: FunctionInstance, { tokens, from }: TokenRange): string {
  const name = lastName(declaration.name);
  const first = tokens[from]!;
  return name === 'operator()' && first.kind === 'identifier' && tokens[from + 1]?.text === '(' ? first.text : name;
}

export function callersOf({ frame, grid, block }: Observation): Caller[] {
  const passing = new Set(
    [...grid.axes, ...block.axes].flatMap(({ trace }) =>
      chainOf(trace).flatMap((part) => (part.kind === 'named' && part.label.call ? [part.label.call] : [])),
    ),
  );
  const callers: Caller[] = [];
  for (let current = frame; current; current = current.caller) {
    const { call, instance } = current;
    const span = call && sharedSpanOf(call);
    if (call && span && !span.file.path.startsWith('<'))
      callers.push({ callee: calleeName(instance, call), span, wraps: passing.has(call) });
  }
  return callers;
}
