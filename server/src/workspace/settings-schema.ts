import * as v from 'valibot';
import { CUSTOM_LIMITS } from '../gpu/names';
import { RULES } from '../rules/index';

const LEVELS = ['off', 'hint', 'info', 'warning', 'error'] as const;
const DEFINE = /^[A-Za-z_]\w*(\([\w\s,.]*\))?(=.*)?$/;

function optional<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description)));
}

const text = v.pipe(v.string('must be a string'), v.nonEmpty('must not be empty'));
const positive = v.pipe(v.number('must be a number'), v.gtValue(0, 'must be more than 0'));
const count = v.pipe(
  v.number('must be a number'),
  v.integer('must be a whole number'),
  v.minValue(1, 'must be at least 1'),
);
const NOT_A_LIST = 'must be a list';
const NOT_AN_OBJECT = 'must be an object';

const customGpu = v.strictObject(
  {
    name: v.pipe(text, v.description('The name that the gpu setting takes and that messages show.')),
    cc: v.pipe(
      v.string('must be a string such as "8.6"'),
      v.regex(/^\d+\.\d$/, 'must be a compute capability such as "8.6"'),
      v.description('The compute capability, such as "8.6". It supplies every limit that is not given.'),
    ),
    sms: optional(count, 'The number of multiprocessors.'),
    memoryGB: optional(positive, 'Device memory in GB.'),
    clockMHz: optional(positive, 'The boost clock in MHz, for the peak FP32 figure.'),
    limits: optional(
      v.strictObject(v.entriesFromList(CUSTOM_LIMITS, v.optional(count)), NOT_AN_OBJECT),
      'Limits that differ from those of the compute capability. Shared memory is in bytes.',
    ),
  },
  NOT_AN_OBJECT,
);

const level = v.picklist(LEVELS, `must be one of ${LEVELS.join(', ')}`);

const SHARED = {
  gpu: optional(
    v.union([text, v.array(text)], 'must be a name or a list of names'),
    'The target GPU, or a list of them: a product ("RTX 4090", "A100"), an architecture ("sm_90", "8.6") or "any".',
  ),
  customGpus: optional(v.array(customGpu, NOT_A_LIST), 'GPUs that are not in the table.'),
  includePaths: optional(
    v.array(text, NOT_A_LIST),
    'Folders to search for headers, before those of the build. Relative paths start at the workspace folder.',
  ),
  defines: optional(
    v.array(
      v.pipe(v.string('must be a string'), v.regex(DEFINE, 'must be NAME or NAME=VALUE')),
      'must be a list such as ["WIDTH=48"]',
    ),
    'Macros to define, such as "WIDTH=48". They win over those of the build.',
  ),
  compileCommands: optional(
    text,
    'The compile_commands.json to read, or its folder. By default it is looked for in the workspace folder and in build/.',
  ),
  exclude: optional(
    v.array(text, NOT_A_LIST),
    'Files and folders not to check, as .gitignore patterns such as "third_party/".',
  ),
  profiles: optional(
    v.array(text, NOT_A_LIST),
    'What nvprof, Nsight Systems, Nsight Compute or the PyTorch profiler wrote. Relative paths start at the workspace folder.',
  ),
  baseline: optional(
    text,
    'The file of accepted findings that "check --write-baseline" wrote. A relative path starts at the workspace folder.',
  ),
  rules: optional(
    v.strictObject(
      Object.fromEntries(
        RULES.map(({ code, docs, defaultLevel }) => [
          code,
          optional(level, `${docs.summary} Default: ${defaultLevel}.`),
        ]),
      ),
      NOT_AN_OBJECT,
    ),
    'The severity of each rule, or "off".',
  ),
};

/** What a workspace may say. */
export const FILE_SCHEMA = v.strictObject(
  { $schema: v.optional(v.string('must be a string')), ...SHARED },
  NOT_AN_OBJECT,
);

/** What the user may say, in the editor's settings or in flags. */
export const USER_SCHEMA = v.strictObject(
  {
    ...SHARED,
    nvcc: v.optional(
      v.strictObject(
        {
          enable: v.optional(v.boolean('must be true or false')),
          path: v.optional(text),
          hostCompiler: v.optional(text),
        },
        NOT_AN_OBJECT,
      ),
    ),
  },
  NOT_AN_OBJECT,
);
