import type { UnitParser } from '../frontend/cpp/unit';
import { isPythonFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { linked } from './link/link';
import { analysePython } from './python/unit';
import { analyseUnit, type UnitRequest, type UnitResult } from './unit-result';

/** A unit of any language, with what other files add to it. `alone` gives a C++ unit's result by itself. */
export function analyseWhole(
  workspace: Workspace,
  parser: UnitParser,
  request: UnitRequest,
  alone = (): UnitResult => analyseUnit(workspace, parser, request),
): UnitResult {
  return isPythonFile(request.main.path)
    ? analysePython(workspace, parser, request)
    : linked(workspace, parser, request, alone());
}
