import type { Location } from './location';

/** The user asked for something that cannot be done: a missing path, broken settings. The message is all they need. */
export class CannotRunError extends Error {
  override readonly name = 'CannotRunError';
}

/** A mistake in the settings or in compile_commands.json. */
export interface Problem {
  /** Complete on its own: it names the file, the line and the key where there are any. */
  readonly message: string;
  readonly location?: Location;
}
