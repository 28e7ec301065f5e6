import type { VariableDeclaration } from '../frontend/cpp/ast';

const DEVICE_MEMORY = ['__device__', '__constant__', '__managed__', '__shared__', 'volatile'];

export const isOnDevice = ({ specifiers }: VariableDeclaration): boolean =>
  DEVICE_MEMORY.some((name) => specifiers.has(name));
