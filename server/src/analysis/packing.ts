// A unit's result as bytes, for another thread or a later run. Source files are compared by identity, and each is part of
// many results, so they travel as digests and are found again on arrival.
import { deserialize, serialize } from 'node:v8';
import { memoised } from '../common/collections';
import type { SourceFile } from '../source/source';
import { type Files, isReadable } from '../workspace/files';
import { digestOf } from '../cache/store';
import { filesBehind, type UnitResult } from './unit-result';

const digestOfFile = memoised(({ text }: SourceFile): string => digestOf(text));

export function pack(result: UnitResult): Buffer {
  // `serialize` takes no replacer, and copying all that leads to a file would cost more than it does.
  const texts = new Map(filesBehind(result).map((file): [{ text: string }, string] => [file, file.text]));
  try {
    for (const file of texts.keys()) file.text = digestOfFile(file as SourceFile);
    return serialize(result);
  } finally {
    for (const [file, text] of texts) file.text = text;
  }
}

/** Undefined if one of its files has changed. */
export function unpack(files: Files, bytes: Uint8Array): UnitResult | undefined {
  const result = deserialize(bytes) as UnitResult;
  const own = new Map<unknown, SourceFile>();
  for (const file of filesBehind(result)) {
    const content = files.read(file.path);
    if (!isReadable(content) || digestOfFile(content) !== file.text) return undefined;
    own.set(file, content);
  }

  // Each string arrives as a copy of its own, and those would be half of the result.
  const strings = Object.create(null) as Record<string, string>;
  const holders = new Set<object>([result]);
  for (const holder of holders as Set<Record<string, unknown>>) {
    if (holder instanceof Map) {
      for (const [key, part] of holder as Map<unknown, unknown>) {
        if (typeof key === 'object' && key) holders.add(key);
        if (own.has(part)) holder.set(key, own.get(part));
      }
    }
    for (const key in holder) {
      const part = holder[key];
      if (typeof part === 'string') holder[key] = strings[part] ??= part;
      if (typeof part !== 'object' || part === null) continue;
      if (own.has(part)) holder[key] = own.get(part);
      else holders.add(part);
    }
  }
  return result;
}
