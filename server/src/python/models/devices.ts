// The GPU as each library describes it. Its answers are the target's.
import { answersTo, querySpelled } from '../../gpu/queries';
import { Machine } from '../machine';
import { bool, constant } from '../numbers';
import { WHOLE } from '../unknowns';
import { callable, type Modelled, type Passed, stringOf, tuple, type Value } from '../values';
import type { Models } from './model';

function answer(m: Machine, spelling: string): Value {
  const { unknowns, session } = m;
  const answers = answersTo(querySpelled(spelling) ?? '', session.request.target.candidates);
  const origin = { name: spelling, why: `\`${spelling}\` depends on the GPU`, source: 'device' } as const;
  if (!answers) return unknowns.once(`device ${spelling}`, () => unknowns.opaque(origin, WHOLE));
  const { field, min, max } = answers;
  return min === max
    ? constant(min)
    : unknowns.once(`device ${field}`, () => unknowns.int(origin, { min: BigInt(min), max: BigInt(max) }));
}

const capability = (m: Machine): Value => tuple([answer(m, 'major'), answer(m, 'minor')]);

function answerFor(m: Machine, { value }: Passed): Value | undefined {
  const key = m.resolve(value);
  const spelling = stringOf(key) ?? (key.kind === 'opaque' ? key.path?.split('.').at(-1) : undefined);
  return spelling === undefined ? undefined : answer(m, spelling);
}

export function device(m: Machine, library: string): Modelled {
  const self: Modelled = {
    kind: 'modelled',
    item: (index) => answerFor(m, index),
    attribute(name) {
      if (name === 'attributes' || name === 'properties') return self;
      if (name === 'get_attributes') return callable(() => self);
      if (name === 'get_attribute') return callable(({ positional: [key] }) => key && answerFor(m, key));
      if (name !== 'compute_capability' || library === 'cupy') return answer(m, name);
      return library === 'pycuda' ? callable(() => capability(m)) : capability(m);
    },
  };
  return self;
}

export const DEVICE_MODELS: Models = {
  'numba.cuda.{get_current_device,select_device} torch.cuda.get_device_properties cuda.core.Device': (m) =>
    device(m, 'any'),
  'cupy.cuda.{Device,device.Device,runtime.getDeviceProperties}': (m) => device(m, 'cupy'),
  'pycuda.driver.{Device,Context.get_device}': (m) => device(m, 'pycuda'),
  '{numba,cupy,torch}.cuda.is_available cupy.is_available': () => bool(1n),
  'torch.cuda.get_device_capability': capability,
};
