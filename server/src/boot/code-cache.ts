import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// A cache file is a checksum followed by V8's bytecode for one bundle. V8 itself compares little more than the source's
// length, and would run the code of another build, or crash on a damaged file.

const CHECKSUM_BYTES = 4;

export function compileModule(file: string, source: Buffer, cachedData?: Buffer): Script {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {\n${source.toString()}\n})`;
  return new Script(wrapped, { filename: file, lineOffset: -1, cachedData });
}

export function packCache(source: Buffer, bytecode: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(checksumOf(source, bytecode));
  return Buffer.concat([checksum, bytecode]);
}

/** The bytecode, if it is whole and this very Node made it from this very source. */
export function unpackCache(source: Buffer, cache: Buffer): Buffer | undefined {
  const bytecode = cache.subarray(CHECKSUM_BYTES);
  return bytecode.length > 0 && cache.readUInt32LE() === checksumOf(source, bytecode) ? bytecode : undefined;
}

function checksumOf(source: Buffer, bytecode: Buffer): number {
  const runtime = `${process.version} ${process.versions.v8} ${process.platform} ${process.arch}`;
  return crc32(bytecode, crc32(source, crc32(runtime)));
}
