import { type Script, spanOf } from '../frontend/python/ast';
import { textOf } from '../source/source';
import { namesKernel } from '../library/python/guesses';
import { launchesAsCpp, makesKernels, mayCallKernel } from '../library/python/text';
import { runEntries } from './entries';
import { functionsIn, looksLikeLaunch } from './launchers';
import { listLaunches } from './launching/listing';
import type { PythonEvaluation, PythonRequest } from './request';
import { Session } from './session';

const UNPARSED = 'This does not parse as Python, so a launch in it was not checked.';

/** By the form of its calls, or of a subscript that is called later. */
const mayHoldLaunches = ({ outline }: Script): boolean =>
  [outline, ...functionsIn(outline).map((one) => one.outline)].some(
    ({ calls, hasTupleIndex, mentioned }) =>
      calls.some(looksLikeLaunch) || ((hasTupleIndex || mentioned.has('grid')) && [...mentioned].some(namesKernel)),
  );

/** Finds the launches of a file or a notebook, and the ways in which each runs on the target. */
export function evaluatePython(request: PythonRequest): PythonEvaluation {
  const session = new Session(request);
  if (request.scripts.some(mayHoldLaunches) || makesKernels(request.main.text) || launchesAsCpp(request.main.text))
    runEntries(session);
  const launches = listLaunches(session);
  const mayHoldLaunch = (text: string): boolean =>
    mayCallKernel(text) || text.includes('<<<') || text.split(/\W+/).some((word) => session.kernelNames.has(word));
  for (const span of request.scripts.flatMap(({ unparsed }) => unparsed))
    if (mayHoldLaunch(textOf(span))) session.notes.set(span, UNPARSED);
  return {
    launches,
    notes: [...session.notes].map(([span, message]) => ({ span: spanOf(span), message })),
    steps: session.machine.steps,
  };
}
