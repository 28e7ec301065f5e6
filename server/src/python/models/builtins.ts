// Python's own functions on sequences, objects and files.
import { NO_FACTS } from '../../domain/facts';
import { hull, rangeOf } from '../../domain/ranges';
import type { Operand } from '../../domain/terms';
import type { Span } from '../../source/source';
import { argumentsAt } from '../arguments';
import { callSpecial, extentOf, inheritedAttribute, opaqueBehind, seenThrough } from '../attributes';
import { callValue, instantiate } from '../calls';
import { dictOf, entriesOf, itemsOf, listOf, MAX_ITEMS, pairsOfKeywords } from '../collections';
import { connected, truthOf } from '../conditions';
import { forgetVariables } from '../forgetting';
import { Machine } from '../machine';
import { asNumber, bool, constant } from '../numbers';
import { innerScope, outermost } from '../scopes';
import { HOLE, joinedPath, printed, template, textOfFile } from '../strings';
import { nodesWithin } from '../subjects';
import { ANY_NUMBER, COUNT, lost, shortText } from '../unknowns';
import { type Arguments, callable, type ClassValue, NONE, type Plain, stringOf, tuple, type Value } from '../values';
import { type Model, type Models, onPlain } from './model';

export function lengthOf(m: Machine, value: Plain, node: Span): Value | undefined {
  if (value.kind === 'array') return value.shape[0];
  const length = (stringOf(value) ?? itemsOf(m, value))?.length;
  if (length !== undefined) return constant(length);
  const whole = opaqueBehind(m, value);
  return whole
    ? extentOf(m, whole, 0)
    : value.kind === 'instance'
      ? callSpecial(m, value, '__len__')
      : m.unknowns.int(lost(shortText(node)), COUNT);
}

function range(m: Machine, values: Plain[]): Value | undefined {
  const bounds = values.map((value) => asNumber(m, value));
  if (bounds.length === 0 || !bounds.every((bound) => bound?.kind === 'int')) return undefined;
  const [start, stop, step = constant(1)] = bounds.length === 1 ? [constant(0), ...bounds] : bounds;
  return { kind: 'modelled', range: [start!, stop!, step] };
}

const TYPES: Readonly<Record<string, string>> = {
  'builtins.int': 'int',
  'numbers.Integral': 'int',
  'builtins.float': 'float',
  'builtins.tuple': 'tuple',
  'builtins.list': 'list',
  'builtins.dict': 'dict',
  'builtins.str': 'text',
};

function isInstance(_: Machine, [value, type]: Plain[]): Value | undefined {
  const kinds = (type?.kind === 'tuple' ? type.items : [type]).map((one) =>
    one?.kind === 'opaque' ? TYPES[one.path ?? ''] : undefined,
  );
  const isTyped =
    value &&
    (value.kind === 'int'
      ? value.type === 'int' && !kinds.includes('int')
      : ['float', 'tuple', 'list', 'dict', 'text', 'none'].includes(value.kind));
  // A number of NumPy is no `int`, so only one that was written is sure to be.
  const isWritten =
    value?.kind === 'int' &&
    nodesWithin([value.formula]).every((node) => node.kind !== 'input' && (node.kind !== 'literal' || node.span));
  if (value && (isTyped || isWritten) && kinds.includes(value.kind)) return bool(1n);
  return isTyped && !kinds.includes(undefined) ? bool(0n) : undefined;
}

const onItems = (model: (m: Machine, items: readonly Value[], args: Arguments) => Value | undefined): Model =>
  onPlain((m, [first], args) => {
    const items = first ? itemsOf(m, first) : [];
    return items && model(m, items, args);
  });

function superOf(m: Machine): Value | undefined {
  const { scope, frame } = m.context;
  const self = scope.cells.get(frame.definition?.parameters[0]?.name ?? '')?.value;
  const owner = scope.parent?.owner;
  if (self?.kind !== 'instance' || !owner) return undefined;
  const attribute = (name: string, node: Span): Value | undefined => {
    const found = inheritedAttribute(m, owner.bases, name);
    return found && seenThrough(m, found, self, node);
  };
  return { kind: 'modelled', attribute };
}

function namedTuple(m: Machine, [, given]: Plain[], { named, call }: Arguments): Value | undefined {
  const fields = given && (stringOf(given)?.match(/\w+/g) ?? itemsOf(m, given)?.map(stringOf));
  if (named.size > 0 || !fields?.every((field) => field !== undefined)) return undefined;
  return record(m, fields as string[], call);
}

const record = (m: Machine, fields: readonly string[], span: Span): ClassValue => ({
  kind: 'class',
  span,
  scope: innerScope(m, m.context.scope, 'class'),
  bases: [],
  fields,
});

/** Only the known end of the folder's path is looked for. */
function searchFirst(m: Machine, [, folder]: Plain[]): undefined {
  const parts = folder?.kind === 'text' ? folder.excerpt.text.split(HOLE).at(-1)!.match(/\w+/g) : undefined;
  if (parts) m.context.scope.module.searchedFirst.unshift(parts.join('.'));
}

function setsAnything(m: Machine): undefined {
  for (const scope of new Set([m.context.scope, outermost(m.context.scope)])) forgetVariables(m, scope);
}

export const BUILTIN_MODELS: Models = {
  'builtins.len': onPlain((m, [value], { call }) => value && lengthOf(m, value, call)),
  'builtins.{range,xrange}': onPlain(range),
  'builtins.tuple torch.Size': onPlain((m, [value]) => {
    const items = value ? itemsOf(m, value) : [];
    return items ? tuple(items) : value?.kind === 'opaque' && /shape$/.test(value.term.origin.name) ? value : undefined;
  }),
  'builtins.list': onItems((m, items, { call }) => listOf(m, items, call)),
  'builtins.reversed': onItems((m, items, { call }) => listOf(m, items.toReversed(), call)),
  'builtins.enumerate': onItems((_, items, { positional, named }) =>
    positional.length + named.size === 1 ? tuple(items.map((item, i) => tuple([constant(i), item]))) : undefined,
  ),
  'builtins.zip': onPlain((m, values) => {
    const lists = values.map((value) => itemsOf(m, value));
    if (lists.length === 0 || !lists.every((list) => list !== undefined)) return undefined;
    return tuple(
      Array.from({ length: Math.min(...lists.map(({ length }) => length)) }, (_, i) =>
        tuple(lists.map((list) => list[i]!)),
      ),
    );
  }),
  'itertools.product': onPlain((m, values, { named }) => {
    const lists = values.map((value) => itemsOf(m, value));
    if (
      named.size > 0 ||
      !lists.every((list) => list !== undefined) ||
      lists.reduce((count, { length }) => count * length, 1) > MAX_ITEMS
    )
      return undefined;
    return tuple(
      lists
        .reduce<Value[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]])
        .map((row) => tuple(row)),
    );
  }),
  'collections.namedtuple': onPlain(namedTuple),
  'builtins.map': onPlain((m, [callee, sequence, more], { call }) => {
    const items = sequence && !more ? itemsOf(m, sequence) : undefined;
    return items && tuple(items.map((value) => callValue(m, callee!, argumentsAt(call, [{ value, node: call }]))));
  }),
  'builtins.dict': onPlain((m, [first], args) => {
    const entries = first && entriesOf(m, first);
    return first && !entries
      ? undefined
      : dictOf(m, [...(entries?.pairs.values() ?? []), ...pairsOfKeywords(args)], args.hasMoreNames || entries?.isOpen);
  }),
  '{builtins,numpy}.any': onItems((m, items, { call }) =>
    bool(items.reduce<Operand>((test, item) => connected(m, '||', test, truthOf(m, item, call)), 0n)),
  ),
  '{builtins,numpy}.all': onItems((m, items, { call }) =>
    bool(items.reduce<Operand>((test, item) => connected(m, '&&', test, truthOf(m, item, call)), 1n)),
  ),
  '{types.SimpleNamespace,argparse.Namespace}': (m, args) =>
    instantiate(m, record(m, [...args.named.keys()], args.call), args),
  'dataclasses.field': (_, { named }) => named.get('default')?.value,
  'tqdm.{,auto.,notebook.}tqdm': (_, { positional: [items] }) => items?.value,
  'sys.path.insert': onPlain(searchFirst),
  'builtins.bool': onPlain((m, [value], { call }) => bool(value ? truthOf(m, value, call) : 0n)),
  'builtins.str os.{fspath,path.abspath,path.realpath}': onPlain((m, [value], { call }) =>
    value?.kind === 'opaque' ? undefined : printed(m, value, call),
  ),
  'builtins.isinstance': onPlain(isInstance),
  'builtins.print': () => NONE,
  'builtins.super': superOf,
  'builtins.{exec,globals}': setsAnything,
  'builtins.open': onPlain(
    (m, [path]) =>
      path && {
        kind: 'modelled',
        attribute: (name) => (name === 'read' ? callable(() => textOfFile(m, path)) : undefined),
      },
  ),
  'os.path.join pathlib.Path': onPlain((m, parts, { call }) =>
    parts.at(-1)?.kind === 'text' ? joinedPath(m, parts, call) : undefined,
  ),
  // To C++ the indentation makes no difference, though it does to a comparison.
  'textwrap.dedent inspect.cleandoc': onPlain((_, [text]) =>
    text?.kind === 'text' ? { ...text, holes: text.holes === 'none' ? 'numbers' : text.holes } : undefined,
  ),
  'string.Template': onPlain((m, [text]) => (text?.kind === 'text' ? template(m, text) : undefined)),
  'functools.partial': (m, { positional: [first, ...given], ...outer }) =>
    !first || outer.rest.length > 0
      ? undefined
      : callable((args) =>
          callValue(m, first.value, {
            ...args,
            positional: [...given, ...args.positional],
            named: new Map([...outer.named, ...args.named]),
            hasMoreNames: outer.hasMoreNames || args.hasMoreNames,
          }),
        ),
};

/** `parser.add_argument("--threads", type=int)`. */
export function noteOption(m: Machine, { positional, named }: Arguments): void {
  const type = named.get('type')?.value;
  if (type?.kind !== 'opaque' || type.path !== 'builtins.int' || named.has('nargs') || named.has('action')) return;
  const choices = itemsOf(m, named.get('choices')?.value ?? NONE)?.map((choice) =>
    choice.kind === 'int' ? rangeOf(choice.operand, NO_FACTS) : ANY_NUMBER,
  );
  const bounds = choices?.length ? choices.reduce(hull) : ANY_NUMBER;
  for (const { value } of positional)
    m.session.integerOptions.set(`.${stringOf(value)?.replace(/^-+/, '').replaceAll('-', '_')}`, bounds);
}
