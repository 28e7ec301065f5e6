import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const GZIP_MARK = Buffer.from([0x1f, 0x8b]);

/** A file's text in chunks: unzipped if need be, and in UTF-16 if it has that mark, as PowerShell's output does. */
export async function* decodedChunks(file: string, signal: AbortSignal | undefined): AsyncGenerator<string> {
  const handle = await open(file);
  try {
    const { buffer: mark } = await handle.read(Buffer.alloc(GZIP_MARK.length), 0, GZIP_MARK.length, 0);
    const stored = handle.createReadStream({ start: 0, autoClose: false });
    // A failure of either stream reaches the loop through the last.
    const bytes = mark.equals(GZIP_MARK) ? pipeline(stored, createGunzip({ chunkSize: 65536 }), () => {}) : stored;
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const chunk of bytes as AsyncIterable<Buffer>) {
      signal?.throwIfAborted();
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
      yield decoder.decode(chunk, { stream: true });
    }
  } finally {
    await handle.close();
  }
}
