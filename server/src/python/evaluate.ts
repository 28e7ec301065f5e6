import { sourceOf, spanOf } from '../frontend/python/ast';
import { mayCallKernel } from '../library/python/text';
import { runEntries } from './entries';
import { listLaunches } from './launching/listing';
import type { PythonEvaluation, PythonRequest } from './request';
import { Session } from './session';

const UNPARSED = 'This does not parse as Python, so a launch in it was not checked.';

/** Finds the launches of a file or a notebook, and the ways in which each runs on the target. */
export function evaluatePython(request: PythonRequest): PythonEvaluation {
  const session = new Session(request);
  runEntries(session);
  const launches = listLaunches(session);
  const mayHoldLaunch = (text: string): boolean =>
    mayCallKernel(text) || text.includes('<<<') || text.split(/\W+/).some((word) => session.kernelNames.has(word));
  for (const span of request.scripts.flatMap(({ unparsed }) => unparsed))
    if (mayHoldLaunch(sourceOf(span))) session.notes.set(span, UNPARSED);
  return {
    launches,
    notes: [...session.notes].map(([span, message]) => ({ span: spanOf(span), message })),
    steps: session.machine.steps,
  };
}
