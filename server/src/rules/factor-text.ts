/** Operators have spaces around them, except for `/`. */
function hasOuterOperator(text: string): boolean {
  const outer = text.replace(/[(⌈⌊[][^()⌈⌉⌊⌋[\]]*[)⌉⌋\]]/g, '');
  return outer === text ? text.includes(' ') : hasOuterOperator(outer);
}

/** A formula's text as it can stand beside ` × `. */
export const asFactor = (text: string): string => (hasOuterOperator(text) ? `(${text})` : text);
