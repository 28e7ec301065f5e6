// What is needed to find the brackets of a text that has not been parsed.

export const COMMENT_OR_STRING = /#.*|"""[^]*?"""|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;

export const depthChange = (token: string): number => Number('([{'.includes(token)) - Number(')]}'.includes(token));

export const namesIn = (code: string): string[] => code.match(/[\p{ID_Start}_]\p{ID_Continue}*/gu) ?? [];

/** As `n`, `a.size` and `a.shape[0]`, which need no parentheses beside an operator. */
export const isSimpleOperand = (code: string): boolean => /^[\w.]+(?:\[-?\d\])?$/.test(code);
