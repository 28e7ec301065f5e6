import { NOTEBOOK_TYPE } from '../../server/src/lsp/protocol';
import { CODE_EXTENSIONS } from '../../server/src/workspace/paths';

export const PRODUCT = 'CUDA Launch Lint';

const inLanguages = (...languages: string[]) =>
  languages.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme })));

/** C and C++ too: they may launch, and a size is often defined in a plain header whose unsaved text matters. */
export const CPP_FILES = [
  ...inLanguages('cuda-cpp', 'cpp', 'c'),
  // VS Code has no language for some of these, and other extensions give them languages of their own.
  { scheme: 'file', pattern: `**/*.{${CODE_EXTENSIONS.join(',')}}` },
];

export const PYTHON_FILES = inLanguages('python');

/** In any language, since other extensions give a `%%cuda` cell one of their own. */
export const NOTEBOOK_CELLS = [{ notebook: NOTEBOOK_TYPE }];

/** The commands that the server never names. */
export const ClientCommand = {
  checkWorkspace: 'cudaLaunchLint.checkWorkspace',
  clearFilter: 'cudaLaunchLint.clearFilter',
  explainRule: 'cudaLaunchLint.explainRule',
  exploreExample: 'cudaLaunchLint.exploreExample',
  filterLaunches: 'cudaLaunchLint.filterLaunches',
  goTo: 'cudaLaunchLint.goTo',
  importGpus: 'cudaLaunchLint.importGpus',
  measureExample: 'cudaLaunchLint.measureExample',
  openExample: 'cudaLaunchLint.openExample',
  restartServer: 'cudaLaunchLint.restartServer',
} as const;
