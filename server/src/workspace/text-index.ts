import type { SourceFile } from '../source/source';
import { type Files, isReadable } from './files';
import { isCudaFile, isSourceFile } from './paths';

/**
 * The words that `wordsIn` picks from each of many files. One open file mostly asks for one word, so only the files that
 * hold the first are picked from until there is a second. From then on it reads only those that are edited.
 */
export class TextIndex {
  private readonly filesByWord = new Map<string, Set<string>>();
  private readonly wordsByFile = new Map<string, readonly string[]>();
  private readonly unread = new Set<string>();
  private firstWord: string | undefined;
  private picksAll = false;
  private listed: readonly string[] | undefined;

  constructor(
    private readonly files: Files,
    private readonly listFiles: () => readonly string[],
    private readonly wordsIn: (file: SourceFile) => Iterable<string>,
  ) {}

  fileEdited(file: string): void {
    if (this.wordsByFile.has(file)) this.unread.add(file);
  }

  filesWith(word: string): string[] {
    if (word !== (this.firstWord ??= word) && !this.picksAll) {
      this.picksAll = true;
      for (const [file, words] of this.wordsByFile) if (words.length === 0) this.unread.add(file);
    }
    this.catchUp();
    return [...(this.filesByWord.get(word) ?? [])].sort();
  }

  private catchUp(): void {
    const listed = this.listFiles();
    if (listed !== this.listed) {
      this.listed = listed;
      const present = new Set(listed);
      for (const file of this.wordsByFile.keys()) if (!present.has(file)) this.forget(file);
      for (const file of listed) if (!this.wordsByFile.has(file)) this.unread.add(file);
    }
    for (const file of this.unread) this.index(file);
  }

  private forget(file: string): void {
    for (const word of this.wordsByFile.get(file) ?? []) {
      const holders = this.filesByWord.get(word);
      holders?.delete(file);
      if (holders?.size === 0) this.filesByWord.delete(word);
    }
    this.wordsByFile.delete(file);
    this.unread.delete(file);
  }

  private index(file: string): void {
    this.forget(file);
    const content = this.files.readOnce(file);
    const matters = isReadable(content) && (this.picksAll || content.text.includes(this.firstWord!));
    // A slice would keep the whole text alive; a copy does not.
    const words = matters ? structuredClone([...new Set(this.wordsIn(content))]) : [];
    this.wordsByFile.set(file, words);
    for (const word of words) this.filesByWord.set(word, (this.filesByWord.get(word) ?? new Set<string>()).add(file));
  }
}

const IDENTIFIER = /[A-Za-z_]\w*/g;
/** Up to the end of the declaration; `extern "C" {` holds nothing itself. */
const EXTERN_DECLARATION = /\bextern\b(?:\/\/.{0,300}|\/\*[^]{0,300}?\*\/|[^;{}]){0,2000}/g;
const PARAMETER_LIST = /\w+\s*\((?!\s*[*&])[^()]*\)/g;
const SETS_ATTRIBUTE = /FuncSetAttribute|KernelSetAttribute|MaxDynamicSharedMemorySize|MAX_DYNAMIC_SHARED_SIZE_BYTES/;
/** A name, perhaps with template arguments, that ends an expression: it is not called, launched or declared there. */
const VALUE_NAME = /\b[A-Za-z_]\w*(?=\s*(?:<(?!<)(?:(?!<<)[^;(){}]){0,200}>\s*)?[,;)}>])/g;
const LINKED_NAME = /\b[A-Za-z_]\w*(?=\s*[(<={])|(?<=&)[A-Za-z_]\w*/g;
const SPEAKS_OF_CUDA = /cuda|\.cuh|__global__/i;

/** The names that the text may declare as `extern` variables. */
export function externNames({ text }: SourceFile): string[] {
  const declarations = text.match(EXTERN_DECLARATION) ?? [];
  return declarations.flatMap((declaration) => declaration.replace(PARAMETER_LIST, '').match(IDENTIFIER) ?? []);
}

/** Every name in a text that sets function attributes: the kernel may reach the call through a table or a helper. */
export function namesBesideAttributes({ text }: SourceFile): string[] {
  return SETS_ATTRIBUTE.test(text) ? (text.match(IDENTIFIER) ?? []) : [];
}

/** The names that CUDA code uses as values. */
export function namesHandedOn({ path, text }: SourceFile): string[] {
  return isCudaFile(path) || SPEAKS_OF_CUDA.test(text) ? (text.match(VALUE_NAME) ?? []) : [];
}

/** The names that a source file may call, define or take the address of. */
export function namesLinked({ path, text }: SourceFile): string[] {
  return isSourceFile(path) ? (text.match(LINKED_NAME) ?? []) : [];
}
