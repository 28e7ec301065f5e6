export const ExitStatus = { clean: 0, faultsFound: 1, cannotRun: 2 } as const;
