import type { Config, Launch } from '../../evaluate/launch';
import type { Fix } from '../rule';
import type { SharedBudget } from '../shared-budget';
import { textOf } from '../spans';
import { formatCount } from '../../gpu/format';
import { insertBefore } from './statements';

const allEqual = (values: readonly unknown[]) => values.every((value) => value === values[0]);

/** The kernel as an argument: `k<<<…>>>(p)` may deduce or choose what a bare `k` does not. */
function kernelArgument({ form, kernelText, configs }: Launch): string | undefined {
  const kernels = configs.flatMap((config) => config.kernel ?? []);
  const written = /(\w+)\s*(<.*>)?[\s)]*$/s.exec(kernelText);
  const writtenCount = written?.[2]?.split(',').length ?? 0;
  const needsTypes = kernels.some(
    (kernel) =>
      kernel.path.at(-1) === written?.[1] && (kernel.overloaded || kernel.templateArguments.length > writtenCount),
  );
  if (form !== '<<<' || !needsTypes) return kernelText;

  const lists = kernels.map(({ parameterTypes }) => parameterTypes.map((type) => type ?? '?').join(', '));
  const [list] = lists;
  if (list === undefined || !allEqual(lists) || /\?|anonymous|lambda/.test(list)) return undefined;
  return `static_cast<void (*)(${list})>(${kernelText})`;
}

/** The launch's own third argument, if it can be evaluated once more. */
function bytesArgument({ form }: Launch, config: Config): string | undefined {
  const editable = form.startsWith('cudaLaunchKernelEx') ? undefined : config.sharedArgument?.editable;
  const text = editable && textOf(editable);
  return text === undefined || /\+\+|--|[^=!<>]=[^=]|\/[/*]|[^ -~]/.test(text) ? undefined : text;
}

function raiseNumber(launch: Launch, { optIn }: Config, bytes: number): Fix | undefined {
  const editable = optIn.kind === 'set' ? optIn.argument.editable : undefined;
  // A name here may stand for a larger number on another path.
  if (!editable || !/^[\d\s'*+<()]+$/.test(textOf(editable).replace(/(?<=\d)[ul]+/gi, ''))) return undefined;
  return {
    title: `Raise the opt-in to ${formatCount(bytes)} bytes`,
    // One call may serve several instantiations, and be refused for one with more static shared memory.
    safe: allEqual(launch.configs.map((config) => config.kernel?.staticShared)),
    edits: [{ span: editable, text: String(bytes) }],
  };
}

function addCall(launch: Launch, config: Config, bytes: number, budget: SharedBudget): Fix | undefined {
  const kernel = kernelArgument(launch);
  if (!launch.statement || kernel === undefined) return undefined;
  const alwaysTheSame = launch.configs.every((other) => other.shared.value === bytes);
  const size = bytesArgument(launch, config) ?? (alwaysTheSame ? String(bytes) : undefined);
  if (size === undefined) return undefined;

  // The attribute can also lower the limit, and so break other launches: a smaller size leaves it alone.
  const condition = alwaysTheSame ? '' : `if (${/^\w+$/.test(size) ? size : `(${size})`} > ${budget.dynamicLimit}) `;
  const call = `cudaFuncSetAttribute(${kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${size});`;
  return {
    title: `Opt in to ${formatCount(bytes)} bytes of dynamic shared memory`,
    safe: true,
    edits: insertBefore(launch.statement, condition + call),
  };
}

/** Lets this instantiation have `bytes` of dynamic shared memory. */
export function optInFixes(launch: Launch, config: Config, bytes: number, budget: SharedBudget): Fix[] {
  if (launch.onDevice || launch.form === 'cuLaunchKernel') return [];
  const fix = raiseNumber(launch, config, bytes) ?? addCall(launch, config, bytes, budget);
  return fix ? [fix] : [];
}
