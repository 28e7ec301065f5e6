import { diskFileSystem } from '../workspace/file-system';

/** What was made of some files, kept until a file changes on disk. */
export class Stamped<Value> {
  private readonly kept = new Map<string, { readonly stamp: string | undefined; readonly value: Value }>();

  get(file: string, make: () => Value): Value {
    const stamp = diskFileSystem.status(file)?.stamp;
    const known = this.kept.get(file);
    if (known && known.stamp === stamp) return known.value;
    const value = make();
    this.kept.set(file, { stamp, value });
    return value;
  }
}
