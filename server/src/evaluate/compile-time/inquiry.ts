import { appendTo, distinctBy, groupBy } from '../../common/collections';
import {
  type ConstantAnswer,
  type ConstantAnswers,
  type ConstantQuestion,
  keyOfQuestion,
} from '../../domain/compile-time';
import { wrap } from '../../domain/integers';
import type { Unknown } from '../../domain/terms';
import { ancestry, type Trace } from '../../domain/trace';
import type { BuiltinTypeName, Expression } from '../../frontend/cpp/ast';
import { spanOf, textOf } from '../../frontend/cpp/locate';
import { type Expression as Lowered, isNamed } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { isConstant, mentionsOf, runsOnlyOnDevice } from '../../frontend/cpp/semantics/syntax-queries';
import { BUILTIN_TYPES, isFullyKnown } from '../../frontend/cpp/semantics/types';
import { positionOf } from '../../source/lines';
import type { Span } from '../../source/source';
import { contains, type TokenRange } from '../../source/token';
import type { Frame } from '../frame';
import type { Machine } from '../machine';
import { labelled } from '../values/provenance';
import type { Int, Opaque, Value } from '../values/values';
import { answersFor, type OwnSetting, settingsAt } from './settings';
import { framesFrom, siteOfQuestion, withLocals } from './sites';

interface Sighting {
  readonly node: Expression;
  readonly span: Span;
  readonly settings: readonly OwnSetting[];
}

function mayBeConstant(node: Lowered, env: Environment): boolean {
  if (!isNamed(node)) return node.kind === 'measure' || node.kind === 'call';
  const entity = env.entityOf(node);
  return entity?.kind === 'variable'
    ? isConstant(entity.declaration)
    : entity?.kind !== 'local' && entity?.kind !== 'field';
}

/** Puts the compiler's constants in the place of unknowns, and notes the unknowns that it could be asked for. */
export class Inquiry {
  private readonly sightings = new Map<Trace | Unknown, Sighting[]>();

  constructor(
    private readonly m: Machine,
    private readonly answers: ConstantAnswers,
  ) {}

  /** What stands for the value of an expression, if the compiler knows better. */
  improve(value: Value, code: Lowered, env: Environment): Value | undefined {
    const node = code.source;
    const { m } = this;
    const { frame } = m;
    if (value.kind === 'opaque' ? value.type.kind !== 'unknown' : value.kind !== 'int' || value.trace.value !== null)
      return undefined;
    const isOnHost = frame && contains(frame.body, node) && !runsOnlyOnDevice(frame.instance.declaration);
    const span = isOnHost && mayBeConstant(code, env) && siteOfQuestion(node);
    if (!span) return undefined;

    const unknown = value as Int | Opaque;
    const parts = withLocals([node], framesFrom(frame));
    const mentioned = new Set(parts.flatMap((part) => [...mentionsOf(part)]));
    const settings = settingsAt(m, node, env.scopeAt(code, mentioned), mentioned);
    appendTo(this.sightings, unknown.kind === 'opaque' ? unknown.term : unknown.trace, { node, span, settings });
    const constant = this.constantAt({ node, span, settings });
    return constant && this.valueOf(constant, unknown, node, settings.length > 0 ? callsOf(frame, parts) : parts);
  }

  /**
   * For the unknowns behind the sizes. Most calls in a grid or a condition give run-time numbers, and are left out. An
   * unknown condition could keep a fault from being proved, but is not worth a compile by itself.
   */
  questionsAbout(sizes: readonly Trace[], grids: readonly Trace[], conditions: readonly Trace[]): ConstantQuestion[] {
    const behind = (traces: readonly Trace[]): Sighting[] => {
      const parts = [...new Set(traces)].flatMap((trace) => (trace.value === null ? ancestry(trace) : []));
      const used = new Set(
        parts.flatMap<Trace | Unknown>((part) => (part.kind === 'input' ? [part, part.term] : [part])),
      );
      // What may be a `dim3` reaches the launch as its members.
      const isUsed = (seen: Trace | Unknown): boolean =>
        used.has(seen) || ('derived' in seen && [...(seen.derived?.values() ?? [])].some(isUsed));
      return [...this.sightings].flatMap(([seen, sightings]) => (isUsed(seen) ? sightings : []));
    };
    const isNoCall = ({ node }: Sighting): boolean => node.kind !== 'call';
    const all = [...behind(sizes), ...behind(grids).filter(isNoCall)];
    if (all.length > 0) all.push(...behind(conditions).filter(isNoCall));
    return [...groupBy(all, ({ span }) => keyOfQuestion(span)).values()].map((group) => ({
      span: group[0]!.span,
      uses: [...new Set(group.map(({ node }) => node))].map(spanOf),
      settings: distinctBy(
        group.flatMap(({ settings }) => settings.filter(({ spelling }) => spelling !== '?')),
        ({ name }) => name,
      ).map(({ name, isType }) => ({ name, isType })),
    }));
  }

  private constantAt({ node, span, settings }: Sighting): ConstantAnswer['constant'] {
    const answers = this.answers.get(keyOfQuestion(span));
    const { entry, request } = this.m;
    // A template that nothing here instantiates has other arguments than the compiler met, and so has another file.
    const mayBeAnother = (entry.generic && entry.kind !== 'missed') || request.caller;
    if (!answers || (mayBeAnother && settings.some(({ spelling }) => !isFullyKnown(spelling)))) return undefined;

    const use = spanOf(node);
    const [from, to] = [use.start, use.end].map((offset) => positionOf(use.file, offset).line);
    const isInMacro = keyOfQuestion(use) !== keyOfQuestion(span);
    const here = answers.filter(({ line }) => !isInMacro || (from! <= line && line <= to!));
    const [first, ...others] = answersFor(settings, here).map(({ constant }) => constant);
    return others.every((other) => other?.value === first?.value && other?.type === first?.type) ? first : undefined;
  }

  private valueOf(
    { value, type: name, isObject }: NonNullable<ConstantAnswer['constant']>,
    unknown: Int | Opaque,
    node: Expression,
    compiledFrom: readonly TokenRange[],
  ): Value | undefined {
    const type = BUILTIN_TYPES[name as BuiltinTypeName];
    if (type?.kind !== 'int') return undefined;
    const operand = wrap(value, type);
    const trace = { kind: 'literal', value: Number(operand), node: undefined, compiledFrom } as const;
    const label = { name: textOf(node), role: 'variable', identity: node, at: node, expression: undefined } as const;
    const number = labelled({ kind: 'int', type, operand, trace }, label) as Int;
    if (!isObject) return number;
    // As a number it would choose other overloads and templates than it does.
    const object = this.m.unknown(
      { name: label.name, why: `\`${label.name}\` is an object`, source: 'lost' },
      unknown.type,
    );
    return object.kind === 'opaque' ? { ...object, number } : number;
  }
}

/** Adds the calls on the way, which choose the templates' arguments. */
function callsOf(frame: Frame, code: readonly TokenRange[]): TokenRange[] {
  const frames = framesFrom(frame);
  return withLocals([...code, ...frames.flatMap(({ call }) => call ?? [])], frames);
}
