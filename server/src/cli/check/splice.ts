import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Offsets count UTF-16 units of the decoded text. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * Applies splices that do not overlap to a file's bytes. Decoding and encoding the whole file would destroy whatever is
 * not valid in its encoding, such as a Latin-1 comment.
 */
export function spliceBytes(bytes: Buffer, splices: readonly Splice[]): Buffer {
  const encoding = getBOMEncoding(bytes);
  const isUtf16 = encoding === 'utf-16le' || encoding === 'utf-16be';
  const byteOffsetOf = isUtf16 ? (offset: number) => 2 + 2 * offset : utf8Cursor(bytes, encoding === 'utf-8' ? 3 : 0);
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const inserted = Buffer.from(text, isUtf16 ? 'utf16le' : 'utf8');
    pieces.push(bytes.subarray(copied, byteOffsetOf(start)), encoding === 'utf-16be' ? inserted.swap16() : inserted);
    copied = byteOffsetOf(end);
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/**
 * Maps rising text offsets to byte offsets. However broken its neighbours, an ASCII byte decodes to one ASCII
 * character, so text and bytes meet again after every run of others.
 */
function utf8Cursor(bytes: Buffer, markLength: number): (offset: number) => number {
  const text = legacyHookDecode(bytes);
  let unit = 0;
  let byte = markLength;
  return (offset) => {
    while (unit < offset) {
      let runEnd = unit;
      while (text.charCodeAt(runEnd) > 0x7f) runEnd++;
      if (runEnd > offset) return byte + Buffer.byteLength(text.slice(unit, offset));
      if (runEnd === unit) {
        unit++;
        byte++;
      } else {
        unit = runEnd;
        while ((bytes[byte] ?? 0) > 0x7f) byte++;
      }
    }
    return byte;
  };
}
