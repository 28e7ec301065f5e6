import { formatCount } from '../../gpu/format';
import type { Launch } from '../../domain/launch';
import { textOf as textOfTokens } from '../../frontend/cpp/locate';
import type { Fix, Subject } from '../rule';
import { exceedsGpu, type SharedBudget, sharedBudgets } from '../shared-budget';
import { spanKey } from '../spans';
import { textOf } from '../../source/source';
import { usesCudaRuntime } from './launch-traits';
import { mayLowerOptIn, optInAround } from './other-opt-ins';
import { optInInPython } from './python';
import { settlingOf } from './settled';
import { insertBefore } from './statements';
import { isRepeatable } from './text/purity';
import { placeAt, rangeOf, spanOfRange, tokensIn } from './text/tokens';
import { placeText } from './titles';

const allEqual = (values: readonly unknown[]) => values.every((value) => value === values[0]);

/** A call, a step or an assignment. */
const HAS_EFFECT = /[\w\])]\s*\(|\+\+|--|=/;

/** With its macros, which another build may define otherwise. */
function writtenKernel({ form, span, at, kernelText }: Launch): string {
  const text = form === '<<<' && span.file.text.slice(span.start, at.start).trim();
  return text && !/[\r\n]|\/[/*]/.test(text) ? text : kernelText;
}

/** The kernel as an argument: `k<<<…>>>(p)` may deduce or choose what a bare `k` does not. */
function kernelArgument(launch: Launch): string | undefined {
  const { form, kernelText, configs } = launch;
  if (HAS_EFFECT.test(kernelText.replace(/<.*>/s, ''))) return undefined;
  const kernels = configs.flatMap((config) => config.kernel ?? []);
  const written = /(\w+)\s*(<.*>)?[\s)]*$/s.exec(kernelText);
  const writtenCount = written?.[2]?.split(',').length ?? 0;
  const needsTypes = kernels.some(
    (kernel) =>
      kernel.path.at(-1) === written?.[1] && (kernel.overloaded || kernel.templateArguments.length > writtenCount),
  );
  if (form !== '<<<' || !needsTypes) return writtenKernel(launch);

  const lists = kernels.map(({ parameterTypes }) => parameterTypes.map((type) => type ?? '?').join(', '));
  const [list] = lists;
  if (list === undefined || !allEqual(lists) || /\?|anonymous|lambda/.test(list)) return undefined;
  return `static_cast<void (*)(${list})>(${writtenKernel(launch)})`;
}

/** The launch's own size, if it can be evaluated once more. `isFixed`: no caller and no build gives another. */
function sizeArgument({ launch, config, surroundings }: Subject): { text: string; isFixed: boolean } | undefined {
  const editable = config.sharedArgument?.editable;
  const code = editable && rangeOf(editable);
  if (!code || !isRepeatable(code, surroundings.files())) return undefined;
  const text = textOfTokens(code);
  if (launch.form.startsWith('cudaLaunchKernelEx')) {
    const [, address, name] = /^(&?) ?(\w+)$/.exec(text) ?? [];
    return name ? { text: `${name}${address ? '.' : '->'}dynamicSmemBytes`, isFixed: false } : undefined;
  }
  const isAlone = allEqual(launch.configs.map(({ shared }) => shared.value));
  return { text, isFixed: isAlone && settlingOf(code, [config.shared], surroundings) === 'fixed' };
}

function raiseNumber(subject: Subject, bytes: number): Fix | undefined {
  const { launch, config } = subject;
  const spelling = config.optIn.kind === 'set' ? config.optIn.spelling : undefined;
  // A name here may stand for a larger number on another path.
  if (!spelling || !/^[\d\s'*+<()]+$/.test(textOf(spelling).replace(/(?<=\d)[ul]+/gi, ''))) return undefined;
  const place = placeAt(spelling);
  const call = place && optInAround(place);
  const words = call ? tokensIn(call.kernel).map(({ text }) => text) : [];
  // A helper or a macro that is given its kernel serves others too.
  const isOwn =
    call && spanKey(spanOfRange(call.size)) === spanKey(spelling) && words.includes(config.kernel?.path.at(-1) ?? '');
  if (!isOwn || spelling.file.path !== launch.at.file.path) return undefined;

  // The call may serve launches that work today, and must not come to be refused for those.
  const refused = sharedBudgets(subject).some((budget) => budget.setBy === 'opt-in' && exceedsGpu(budget, bytes));
  const statics = launch.configs.map(({ kernel }) => kernel?.staticShared);
  return {
    title: `Raise the opt-in at ${placeText(spelling)} to ${formatCount(bytes)} bytes`,
    safe: !refused && allEqual(words.includes('<') ? [0, ...statics] : statics),
    edits: [{ span: spelling, text: String(bytes) }],
  };
}

function addCall(subject: Subject, bytes: number, { dynamicLimit }: SharedBudget): Fix | undefined {
  const { statement } = subject.launch;
  const [kernel, size] = [kernelArgument(subject.launch), sizeArgument(subject)];
  if (!statement || kernel === undefined || !size) return undefined;
  const { text, isFixed } = size;
  if (mayLowerOptIn(subject, isFixed ? bytes : dynamicLimit + 1)) return undefined;

  // The attribute can also lower the limit, and so break other launches: a smaller size leaves it alone.
  const condition = isFixed ? '' : `if (${/^(\w|\.|->)+$/.test(text) ? text : `(${text})`} > ${dynamicLimit}) `;
  const call = `cudaFuncSetAttribute(${kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${text});`;
  return {
    title: `Opt in to ${formatCount(bytes)} bytes of dynamic shared memory`,
    safe: true,
    edits: insertBefore(statement, condition + call),
  };
}

/** Lets this instantiation have `bytes` of dynamic shared memory. */
export function optInFixes(subject: Subject, bytes: number, budget: SharedBudget): Fix[] {
  if (subject.config.library) return optInInPython(subject, bytes);
  if (subject.launch.onDevice || !usesCudaRuntime(subject)) return [];
  const raise = raiseNumber(subject, bytes);
  const fix = raise?.safe ? raise : (addCall(subject, bytes, budget) ?? raise);
  return fix ? [fix] : [];
}
