import { assuming, rangeOf } from '../../domain/ranges';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { INT, LONG } from '../../frontend/cpp/semantics/types';
import {
  MAX_DYNAMIC_SHARED_ATTRIBUTE,
  namesOtherFunctionAttribute,
  NON_PORTABLE_CLUSTER_ATTRIBUTE,
} from '../../library/launch-api';
import { keyOfKernel } from '../../survey/kernel-keys';
import { convert } from '../expressions/initialise';
import type { Machine } from '../machine';
import { statusOf } from '../memory/library-values';
import { decay, peek, pointee, write } from '../memory/memory';
import type { Model } from '../model';
import { knownTruth } from '../paths/assumptions';
import type { Outcome } from '../paths/journal';
import type { OptInAttempt, OptInRequest } from '../paths/opt-in-requests';
import type { State } from '../paths/state';
import { applyOperator, toCondition, toInt } from '../values/arithmetic';
import { constant, type Int, lost, passed, type Passed, type Value } from '../values/values';
import { deviceAnswer } from './device';

const SUCCESS = constant(0n, INT);
const INVALID_VALUE = constant(1n, INT);

function store(m: Machine, pointer: Passed, value: Value): void {
  const place = pointee(m, decay(m, pointer));
  write(m, place, convert(m, passed(value), peek(m, place).type));
}

const getAttribute: Model = ({ m, name, args: [result, attribute] }) => {
  if (!result || !attribute) return undefined;
  // The enumerators are not declared, so each is an unknown that goes by its name.
  const query =
    attribute.value.kind === 'opaque' ? attribute.value.term.origin.name.replace(/^.*cudaDevAttr/, '') : name;
  store(m, result, deviceAnswer(m, query) ?? m.unknownInt(lost(query, `\`${query}\` depends on the GPU`), INT));
  return statusOf(m, name);
};

/** Goes on as the GPU would: accepted, or both accepted and refused where the size may not fit. */
function attemptOptIn(m: Machine, request: OptInRequest, bytes: Int): Int {
  const { instance } = request;
  const staticShared = instance ? m.services.staticSharedBytesOf(instance) : 0;
  const most = deviceAnswer(m, 'sharedMemPerBlockOptin') ?? constant(INT.max, INT);
  const fits = toCondition(
    m,
    applyOperator(m, '<=', bytes, applyOperator(m, '-', toInt(m, most, LONG), constant(BigInt(staticShared), LONG))),
  );
  if (instance) m.state = { ...m.state, optIns: new Map(m.state.optIns).set(keyOfKernel(instance), request) };
  if (knownTruth(m, fits) === true) return SUCCESS;
  return m.fork((): Outcome<Int>[] => {
    const attempt: OptInAttempt = { fits, kernelName: request.name };
    const settled = (verdict: 'accepted' | 'refused'): State => ({
      ...m.state,
      attempts: new Map(m.state.attempts).set(attempt, verdict),
    });
    const facts = assuming(m.state.facts, fits.operand, false) ?? m.state.facts;
    return [
      { state: settled('accepted'), value: SUCCESS },
      { state: { ...settled('refused'), facts, refusalPending: true }, value: INVALID_VALUE },
    ];
  });
}

const setAttribute: Model = ({ m, name, args }) => {
  // cuKernelSetAttribute alone takes the kernel last.
  const [kernel, attribute, size] = name === 'cuKernelSetAttribute' ? [args[2], args[0], args[1]] : args;
  if (!kernel || !attribute || !size) return undefined;
  const { operand: which } = toInt(m, attribute.value, INT);
  const otherName = attribute.node?.kind === 'name' && namesOtherFunctionAttribute(lastName(attribute.node));
  const known = kernel.value.kind === 'function' ? kernel.value : undefined;
  const subject = { name: known?.functions.name, instance: known?.instance, node: size.node, entry: m.entry };
  const requests = m.findings.optInRequests;
  if (which === NON_PORTABLE_CLUSTER_ATTRIBUTE) requests.push({ ...subject, attribute: 'cluster', bytes: undefined });
  if (typeof which !== 'bigint' && !otherName)
    requests.push(
      ...(['shared', 'cluster'] as const).map((kind) => ({ ...subject, attribute: kind, bytes: undefined })),
    );
  if (which !== MAX_DYNAMIC_SHARED_ATTRIBUTE) return statusOf(m, name);
  const bytes = toInt(m, convert(m, size, INT), INT);
  const request: OptInRequest = {
    ...subject,
    attribute: 'shared',
    trace: bytes.trace,
    size:
      size.value.kind === 'int'
        ? { operand: size.value.operand, least: Number(rangeOf(size.value.operand, m.state.facts).min) }
        : undefined,
    bytes: typeof bytes.operand === 'bigint' ? Number(bytes.operand) : undefined,
  };
  requests.push(request);
  // Comparing the size as the caller has it, not narrowed to an int, lets the answer bound that very size.
  return attemptOptIn(m, request, size.value.kind === 'int' && request.bytes === undefined ? size.value : bytes);
};

const lastError: Model = ({ m, name }) => {
  if (!m.state.refusalPending) return statusOf(m, name);
  if (name === 'cudaGetLastError') m.state = { ...m.state, refusalPending: false };
  return INVALID_VALUE;
};

const functionBySymbol: Model = ({ m, name, args: [result, kernel] }) => {
  if (!result || kernel?.value.kind !== 'function') return undefined;
  store(m, result, kernel.value);
  return statusOf(m, name);
};

export const CUDA_MODELS: Readonly<Record<string, Model>> = {
  cudaDeviceGetAttribute: getAttribute,
  cudaFuncSetAttribute: setAttribute,
  cuFuncSetAttribute: setAttribute,
  cuKernelSetAttribute: setAttribute,
  cudaKernelSetAttributeForDevice: setAttribute,
  cudaGetLastError: lastError,
  cudaPeekAtLastError: lastError,
  cudaGetFuncBySymbol: functionBySymbol,
  cudaGetKernel: functionBySymbol,
};
