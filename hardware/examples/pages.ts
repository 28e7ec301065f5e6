import { RULES } from '../../server/src/rules/index';
import { type Example, type Fate, type Input, ORDINARY } from './example';

/** The faulty examples that fail though they draw no error, and the input that shows it. */
const FAILURES: Readonly<Record<string, Partial<Input> & { readonly fate: Fate }>> = {
  'swapped-config': { fate: 'is refused', count: 2 ** 20, elements: 2 ** 20 },
  'may-exceed': { fate: 'is refused', count: 2 ** 16 },
  'size-overflow': { fate: 'is refused', count: 2 ** 16 },
  'may-be-zero': { fate: 'is refused', count: 0, elements: 0 },
  'missing-shared-size': { fate: 'makes an invalid access' },
  'shared-index': { fate: 'makes an invalid access' },
  'buffer-overrun': { fate: 'makes an invalid access' },
  'may-overrun': { fate: 'makes an invalid access', elements: ORDINARY.count },
  'host-pointer': { fate: 'makes an invalid access' },
};

/** The faulty and the correct examples of the rule pages, but for those that need PyTorch's headers. */
export function pageExamples(): Example[] {
  return RULES.filter(({ docs }) => !docs.needsTorch).flatMap(({ code, docs }) => {
    const { fate, ...failing } = FAILURES[code] ?? {};
    const inFile = (file: Example['file'], { bad, good }: { bad?: string; good?: string } = {}): Example[] => {
      if (!bad || !good) return [];
      const page = { file, page: code };
      return [
        { ...page, title: `${code}, faulty ${file}`, source: bad, input: { ...ORDINARY, ...failing }, fate },
        { ...page, title: `${code}, correct ${file}`, source: good },
      ];
    };
    return [...inFile('example.cu', docs), ...inFile('example.py', docs.python)];
  });
}
