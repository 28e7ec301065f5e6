// The errors in the output of nvcc, of the host compiler that it runs, and of ptxas.

const MAX_CLAUSE_LENGTH = 300;

export const ERROR = /\b(?:error|fatal)\s*(?:[C#]\d+(?:-D)?)?\s*:/;
/** `a.cu(4): `, `a.cu:4:9: ` or `ptxas a.ptx, line 4; `. */
const PLACE = /^(?:ptxas )?(\S.*?)(?:\((\d+)\): |:(\d+):(?:\d+:)? |, line (\d+); )/;
const INSTANTIATED = /^\s+(?:detected during )?instantiation of .* at line (\d+)(?: of (.+))?$/;

export interface Line {
  readonly path: string;
  readonly line: number;
}

export interface Complaint {
  readonly message: string;
  /** Where it arose, and then where each template around that was instantiated. */
  readonly places: readonly Line[];
}

export const asClause = (text: string): string =>
  text.replace(/\s+/g, ' ').trim().slice(0, MAX_CLAUSE_LENGTH).replace(/\.$/, '');

export function complaintsIn(output: string): Complaint[] {
  const complaints: Complaint[] = [];
  let places: Line[] = [];
  for (const text of output.split(/\r?\n/)) {
    const [, line, path = places[0]?.path] = INSTANTIATED.exec(text) ?? [];
    if (line && path) places.push({ path, line: Number(line) });
    if (!/^\S/.test(text)) continue;
    const [, file, ...lines] = PLACE.exec(text) ?? [];
    places = file ? [{ path: file, line: Number(lines.find(Boolean)) }] : [];
    const error = ERROR.exec(text);
    if (error) complaints.push({ message: asClause(text.slice(error.index + error[0].length)), places });
  }
  return complaints;
}
