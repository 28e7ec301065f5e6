// Launches of a kernel that is out of sight, told by their form, their names and the libraries that the file imports.
import { dottedName, type Expression, lastName, type Of } from '../../frontend/python/ast';
import {
  isPreparedCall,
  kernelLanguageOf,
  namesGrid,
  namesKernel,
  namesLaunchShape,
  namesTable,
} from '../../library/python/guesses';
import { NUMBA } from '../../library/python/launchers';
import { isKnownPackage, isTransparent } from '../../library/python/modules';
import type { Span } from '../../source/source';
import { evaluate } from '../expressions';
import type { Machine } from '../machine';
import { leavesOf } from '../merge';
import { byConfigure, byForall, bySubscript, numbaKernel } from '../models/numba';
import { callAsCupy, callAsPycuda, callPrepared } from '../models/sources';
import { ANY_TUNING, tritonFunction, tritonKernel } from '../models/triton';
import { looksLikeLaunch } from '../launchers';
import { shortText } from '../unknowns';
import type { Arguments, Opaque, Passed, Tuple, Value } from '../values';
import { type KernelObject, unknownKernel } from './observations';

const uses = ({ context }: Machine, library: string): boolean => context.scope.module.libraries.has(library);

const notInSight = (node: Span): KernelObject =>
  unknownKernel(node, `\`${shortText(node)}\` is not in sight, and may be no kernel`);

const isForeign = (value: Value): value is Opaque => value.kind === 'opaque' && !isKnownPackage(value.path ?? '');

/** A function with a kernel's body under a decorator of the project's own, or a kernel under one more. */
export function guessedKernel(m: Machine, inner: Value, decorator: Expression): Value | undefined {
  const why = `the decorator \`${lastName(decorator)}\` may change how it is launched`;
  const kernel = inner.kind === 'modelled' ? inner.kernel : undefined;
  if (kernel?.language === 'triton') return tritonKernel(m, kernel, ANY_TUNING);
  if (kernel?.language === 'numba') return numbaKernel(m, kernel.closure, undefined, why);
  if (
    inner.kind !== 'function' ||
    inner.definition.outline.functions.length > 0 ||
    isTransparent(dottedName(decorator.kind === 'call' ? decorator.callee : decorator) ?? '')
  )
    return undefined;
  const language = inner.definition.outline.calls.some(looksLikeLaunch)
    ? undefined
    : kernelLanguageOf(inner.definition.outline.mentioned);
  if (language === 'triton') return tritonKernel(m, tritonFunction(m, inner, why), ANY_TUNING);
  return language && numbaKernel(m, inner, undefined, why);
}

function mayBeSize(m: Machine, given: Value): boolean {
  return leavesOf(m.resolve(given)).every((value) =>
    value.kind === 'tuple'
      ? value.items.length <= 3 && value.items.every((item) => mayBeSize(m, item))
      : value.kind === 'int'
        ? value.type !== 'bool'
        : value.kind === 'float' || (value.kind === 'opaque' && !isKnownPackage(value.path ?? '')),
  );
}

const namesShape = (node: Expression): boolean => namesLaunchShape(lastName(node));

/** For `k[a, b](…)`: what the subscript gives, if `k` is out of sight and seems to be a kernel. */
export function guessedConfiguration(m: Machine, { object, index }: Of<'subscript'>): Value | undefined {
  const name = dottedName(object);
  if (name === undefined || index.kind === 'slice' || namesTable(lastName(object))) return undefined;
  const items = index.kind === 'tuple' ? index.items : [index];
  const isGrid =
    items.length === 1 && (index.kind === 'tuple' || index.kind === 'lambda' || namesGrid(lastName(index)));
  const isNumba = !isGrid && index.kind === 'tuple' && items.length <= 4;
  if (!((isNumba && (uses(m, 'numba.cuda') || items.slice(0, 2).every(namesShape))) || uses(m, 'triton')))
    return undefined;
  const callee = m.resolve(evaluate(m, object));
  if (!leavesOf(callee).every(isForeign)) return undefined;
  const isLikely = namesKernel(lastName(object)) || (callee.kind === 'opaque' && callee.path !== undefined);
  if (!isLikely && !items.some(namesShape)) return undefined;
  const given = { value: evaluate(m, index), node: index };
  if (isNumba && !uses(m, 'triton'))
    return items.length > 1 && (given.value as Tuple).items?.slice(0, 2).every((item) => mayBeSize(m, item))
      ? bySubscript(m, NUMBA, notInSight(object), given)
      : m.unknown(object);
  const mayBeGrid =
    isGrid ||
    (index.kind === 'tuple' && isLikely) ||
    leavesOf(given.value).every(({ kind }) => kind === 'tuple' || kind === 'function');
  return mayBeGrid ? tritonKernel(m, notInSight(object), ANY_TUNING).item!(given) : m.unknown(object);
}

/** Only a kernel has such a method. */
export function guessedMethod(m: Machine, name: string, args: Arguments): Value | undefined {
  const { callee } = args.call;
  const node = callee.kind === 'attribute' ? callee.object : callee;
  if (isPreparedCall(name)) return callPrepared(m, unknownKernel(node), name, args);
  if (!uses(m, 'numba') && !uses(m, 'numba.cuda')) return undefined;
  if (name === 'forall') return byForall(m, notInSight(node), args);
  return name === 'configure' && namesKernel(lastName(node)) ? byConfigure(m, notInSight(node), args) : undefined;
}

export function guessedCall(m: Machine, callee: Opaque, args: Arguments): Value | undefined {
  const { named, positional, call } = args;
  if (!isForeign(callee)) return undefined;
  const isShape = (given: Passed | undefined): boolean =>
    !!given && mayBeSize(m, given.value) && given.value.kind !== 'int' && given.value.kind !== 'float';
  const [grid, block] = [named.get('grid') ?? positional[0], named.get('block') ?? positional[1]];
  const passed = named.get('args') ?? positional[2];
  const hasCupyForm = uses(m, 'cupy') && positional.length <= 3 && isShape(grid) && isShape(block) && !!passed;
  if (
    hasCupyForm &&
    (named.has('args') || passed.value.kind === 'tuple' || /args/.test(shortText(passed.node))) &&
    (namesKernel(lastName(call.callee)) || (looksLikeLaunch(call) && !callee.path))
  )
    return callAsCupy(m, notInSight(call.callee), args);
  const hasPycudaForm =
    uses(m, 'pycuda') &&
    isShape(named.get('block')) &&
    (named.has('grid') || block!.value.kind === 'tuple' || namesKernel(lastName(call.callee)));
  return hasPycudaForm ? callAsPycuda(m, notInSight(call.callee), args) : undefined;
}
