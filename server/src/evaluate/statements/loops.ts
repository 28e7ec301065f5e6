import type { Statement, StatementOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { AUTO, LONG } from '../../frontend/cpp/semantics/types';
import { assignedIn } from '../../survey/writes';
import { HELPER_ITERATIONS, HELPER_STEPS, LAUNCHING_ITERATIONS, LAUNCHING_STEPS, stepsFor } from '../budgets';
import { afterGivingUp } from '../calls/give-up';
import { branch } from '../expressions/conditions';
import { pass } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import { asPlace } from '../expressions/places';
import type { Frame } from '../frame';
import type { Machine } from '../machine';
import { escape } from '../memory/forgetting';
import { introduce } from '../memory/introduce';
import { alias, partPlace, passedPlace, peek } from '../memory/memory';
import { EVERYTHING, mergeStates } from '../memory/merge';
import { Widening } from '../memory/widening';
import { newLocal, type State } from '../paths/state';
import { labelled } from '../values/provenance';
import { ITEMS, NOTHING, type Passed, type Place, reference, type Value } from '../values/values';
import { localFor, unpack } from './declarations';
import { interestAt } from './interest';
import { enteringBody, type Loop, unguarded } from './loop-guards';
import { runExpression, runNested, runStatement, type States, unwound } from './statements';
import { Unrolling } from './unrolling';

type Once = StatementOf<'once'>;
type Each = StatementOf<'each'>;

/** Gives the paths that go on to the next iteration; those that `break` are left in the frame. */
function runBody(m: Machine, frame: Frame, body: Statement, env: Environment, states: States): States {
  const { length } = states[0]?.cells ?? [];
  frame.continues = [];
  const ends = runNested(m, body, env, states);
  return mergeStates(m, [...ends, ...unwound(frame.continues, length)], interestAt(m, body.source, body.source.to));
}

/** Tries to run the loop's iterations, then to widen it, then forgets what it names. */
function runWithinBudget(
  m: Machine,
  loop: Loop | Each | Once,
  env: Environment,
  start: States,
  run: (frame: Frame, unroll: boolean) => States,
): States {
  const { frame } = m;
  if (!frame) return m.abandon();
  const { length } = start[0]?.cells ?? [];
  const { breaks, continues, loopStart } = frame;
  const allowance = m.index.launches(loop.source) ? LAUNCHING_STEPS / 2 : HELPER_STEPS / 3;
  const budget = stepsFor(loop.source, allowance);
  const attempt = (unroll: boolean) => (): States => {
    frame.breaks = [];
    const ends = run(frame, unroll);
    return unwound([...ends, ...frame.breaks], length);
  };
  const forget = (): States => {
    m.noteOutOfBudget(loop.source, 'A loop', budget);
    return afterGivingUp(m, start, loop, env, 'is named in a loop that takes too many steps to follow');
  };
  if (loop.kind !== 'once') frame.loopStart ??= loop.source.from;
  try {
    return m.within(budget, attempt(true), () => m.within(budget, attempt(false), forget));
  } finally {
    frame.breaks = breaks;
    frame.continues = continues;
    frame.loopStart = loopStart;
  }
}

export const runOnce = (m: Machine, once: Once, env: Environment, start: States): States =>
  runWithinBudget(m, once, env, start, (frame) => runBody(m, frame, once.body, env, start));

export function runLoop(m: Machine, loop: Loop, env: Environment, start: States): States {
  const firstOwn = start[0]?.cells.length ?? 0;
  const { condition, step, body, bodyFirst } = loop;
  const launches = m.index.launches(loop.source);
  return runWithinBudget(m, loop, env, start, (frame, unroll) => {
    const exits: State[] = [];
    const check = (states: States) =>
      condition ? branch(m, condition, env, states) : { yes: [...states], no: [], undecided: false };
    const advance = (states: States): States => {
      const ends = runBody(m, frame, body, env, states);
      return step ? runExpression(m, step, env, ends) : ends;
    };
    const widen = (entry: State): void => {
      const widening = new Widening(m, m.survey.writesOf(loop.source));
      let leaving: States = [];
      let head = entry;
      for (const name of assignedIn(loop.source)) {
        const local = env.lookUp(name, body);
        const value = local?.kind === 'local' ? head.cells[local.slot]?.value : undefined;
        const isCounter =
          local?.kind === 'local' &&
          (local.slot >= firstOwn || value?.kind === 'float' || (!!step && assignedIn(step.source).has(name)));
        if (isCounter && value && value.kind !== 'reference') head = widening.forgetting(head, local, value);
      }
      widening.settle(
        head,
        (current) => {
          const { yes, no } = check([current]);
          leaving = no.map((state) => unguarded(state, current));
          const entering = yes.map((state) => enteringBody(m, loop, env, state, current));
          return advance(mergeStates(m, entering, EVERYTHING));
        },
        launches,
      );
      exits.push(...leaving);
    };

    let states = loop.init ? runStatement(m, loop.init, env, start) : start;
    if (bodyFirst) states = advance(states);
    const unrolling = new Unrolling(m, loop, env, states[0], firstOwn);
    while (states.length > 0) {
      const takeBack = m.checkpoint();
      const { yes, no, undecided } = check(states);
      if (undecided || ((!unroll || unrolling.isOver) && yes.length > 0)) {
        takeBack();
        states.forEach(widen);
        break;
      }
      exits.push(...no);
      states = unrolling.iterate(frame, yes, advance);
    }
    return exits;
  });
}

/** The place of the elements that a range-for visits. */
function elementsOf(m: Machine, held: Value): Place {
  const place = asPlace(held);
  const { type } = peek(m, place);
  const isContainer = type.kind === 'record' && [ITEMS, 'begin'].every((name) => type.members.names.has(name));
  return isContainer ? partPlace(place, ITEMS) : place;
}

export function runEach(m: Machine, loop: Each, env: Environment, start: States): States {
  const { element, range, body } = loop;
  const slot = start[0]?.cells.length ?? 0;
  const limit = m.index.launches(loop.source) ? LAUNCHING_ITERATIONS : HELPER_ITERATIONS;
  return runWithinBudget(m, loop, env, start, (frame, unroll) => {
    const holder = newLocal('', undefined, slot);
    const entries = introduce(m, holder, start, () => {
      const source = pass(m, range, env);
      if (source.place) alias(m, source.place);
      if (source.value.kind === 'list') return convert(m, source, AUTO);
      return source.place ? reference(source.place) : source.value;
    });
    const iterate = (states: States, placeIn: (elements: Place) => Place): States => {
      const source = (): Passed => {
        const place = placeIn(elementsOf(m, m.state.cells[slot]?.value ?? NOTHING));
        return passedPlace(m, place, undefined);
      };
      let entered: States;
      if (element.kind === 'unpack') entered = unpack(m, element, env, states, source);
      else {
        const local = localFor(element, slot + 1);
        entered = introduce(m, local, states, () =>
          labelled(convert(m, source(), env.typeOf(element.type)), element.label),
        );
        env.bind(element.variable, local);
      }
      return mergeStates(
        m,
        unwound(runBody(m, frame, body, env, entered), slot + 1),
        interestAt(m, body.source, body.source.to),
      );
    };
    return entries.flatMap((entry) => {
      const type = m.explore(entry, () => peek(m, elementsOf(m, entry.cells[slot]?.value ?? NOTHING)))[0]?.value.type;
      const length = type?.kind === 'array' ? type.length : undefined;
      if (!unroll || length === undefined || length > limit) {
        const name = element.kind === 'variable' ? element.variable.name : '?';
        const anyElement = (elements: Place): Place => {
          escape(m, peek(m, elements));
          return partPlace(
            elements,
            m.freshTerm(
              { name, why: `\`${name}\` is an element of a range that is not followed`, source: 'loop' },
              LONG,
            ),
          );
        };
        return [new Widening(m).settle(entry, (head) => iterate([head], anyElement))];
      }
      let states: States = [entry];
      for (let i = 0; i < length && states.length > 0; i++)
        states = iterate(states, (elements) => partPlace(elements, `${i}`));
      return states;
    });
  });
}
