import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';

/** The client's end of a server's standard streams. */
export function connectTo({ stdout, stdin }: { stdout: NodeJS.ReadableStream; stdin: NodeJS.WritableStream }) {
  const reader = new StreamMessageReader(stdout);
  // After a server is killed in mid-message this timer would repeat for ever, and keep our own process alive.
  reader.partialMessageTimeout = 0;
  return createMessageConnection(reader, new StreamMessageWriter(stdin));
}
