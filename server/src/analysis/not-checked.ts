/** A file that is refused for a known reason. The message is a clause: "it is no valid JSON". */
export class NotChecked extends Error {}
