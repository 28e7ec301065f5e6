export const PRODUCT = 'CUDA Launch Lint';

/** C and C++ too, since a size is often defined in a plain header whose unsaved text matters. */
export const SOURCE_FILES = ['cuda-cpp', 'cpp', 'c'].flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);

/** The commands that the server never names. */
export const ClientCommand = {
  checkWorkspace: 'cudaLaunchLint.checkWorkspace',
  explainRule: 'cudaLaunchLint.explainRule',
  importGpus: 'cudaLaunchLint.importGpus',
  openExample: 'cudaLaunchLint.openExample',
  restartServer: 'cudaLaunchLint.restartServer',
  showLog: 'cudaLaunchLint.showLog',
} as const;
