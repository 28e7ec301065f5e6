import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';

export type KeyPath = readonly (string | number)[];

export interface Mistake {
  readonly key: KeyPath;
  /** It starts with the key. */
  readonly message: string;
}

type ObjectSchema = v.StrictObjectSchema<v.ObjectEntries, string>;

const MAX_TYPO_DISTANCE = 3;

/** Checks settings and gives them without their faulty parts: a bad rule or list item does not cost the others. */
export function validate<Schema extends ObjectSchema>(
  schema: Schema,
  input: object,
): { value: v.InferOutput<Schema>; mistakes: Mistake[] } {
  const mistakes: Mistake[] = [];
  const passes = (part: object, index?: number): boolean => {
    const issues = v.safeParse(schema, part, { abortPipeEarly: true }).issues ?? [];
    mistakes.push(...issues.map((issue) => describe(schema, issue, index)));
    return issues.length === 0;
  };
  const kept = Object.entries(input).flatMap(([key, value]: [string, unknown]): [string, unknown][] => {
    // valibot takes a list for an object with odd keys, so a stand-in draws the right message.
    const isListForObject = Array.isArray(value) && knownKeys(schema, [key]).length > 0;
    const hasParts = isObject(value) && !isListForObject && v.is(schema, { [key]: Array.isArray(value) ? [] : {} });
    if (!hasParts) return passes({ [key]: isListForObject ? null : value }) ? [[key, value]] : [];
    if (Array.isArray(value)) return [[key, value.filter((item, index) => passes({ [key]: [item] }, index))]];
    return [
      [
        key,
        Object.fromEntries(Object.entries(value).filter((entry) => passes({ [key]: Object.fromEntries([entry]) }))),
      ],
    ];
  });
  return { value: Object.fromEntries(kept) as v.InferOutput<Schema>, mistakes };
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function keyText(key: KeyPath): string {
  return key.map((part, index) => (typeof part === 'number' ? `[${part}]` : index > 0 ? `.${part}` : part)).join('');
}

/** `index` is the true place of a list item that was checked alone. */
function describe(schema: ObjectSchema, issue: v.BaseIssue<unknown>, index: number | undefined): Mistake {
  const steps = issue.path ?? [];
  const written = steps.map((step) => step.key as string | number);
  const key = index === undefined ? written : [written[0]!, index, ...written.slice(2)];
  const name = `"${keyText(key)}"`;
  if (steps.at(-1)?.origin !== 'key') return { key, message: `${name} ${issue.message}.` };
  if (issue.expected !== 'never') return { key: key.slice(0, -1), message: `${name} is missing.` };

  const unknown = String(key.at(-1));
  const known = knownKeys(schema, key.slice(0, -1)).filter((candidate) => candidate !== '$schema');
  const nearest = closest(unknown, known);
  const hint =
    distance(unknown, nearest) <= MAX_TYPO_DISTANCE ? `Did you mean "${nearest}"?` : `Known: ${known.join(', ')}.`;
  return { key, message: `${name} is unknown. ${hint}` };
}

interface AnySchema {
  readonly type: string;
  readonly wrapped?: AnySchema;
  readonly item?: AnySchema;
  readonly entries?: Readonly<Record<string, AnySchema>>;
}

function knownKeys(schema: AnySchema | undefined, key: KeyPath): string[] {
  if (!schema) return [];
  if (schema.wrapped) return knownKeys(schema.wrapped, key);
  const [first, ...rest] = key;
  if (first === undefined) return Object.keys(schema.entries ?? {});
  return knownKeys(typeof first === 'number' ? schema.item : schema.entries?.[first], rest);
}
