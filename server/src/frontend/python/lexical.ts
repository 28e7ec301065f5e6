// What is needed to find the brackets of a text that has not been parsed.

export const COMMENT_OR_STRING = /#.*|"""[^]*?"""|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;

export const depthChange = (token: string): number => Number('([{'.includes(token)) - Number(')]}'.includes(token));
