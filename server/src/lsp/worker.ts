import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { MeasureResult, Progress } from '../analysis/analyzer';
import { tuneEngine } from '../boot/tuning';
import { loadGrammars } from '../workspace/grammars';
import { Projects } from './projects';
import type { Call, Changes, FromWorker, Operation, ParamsOf, ResultOf, ToWorker, WorkerData } from './worker-messages';

// The analysis thread. An unexpected exception ends it, since its caches can no longer be trusted, and the main thread
// starts another.

const CANCELLED = new Error('The check was cancelled.');

const port = parentPort!;
const { cancelledCheck } = workerData as WorkerData;
const projects = new Projects();
const measurements = new Map<number, AbortController>();
/** What was taken from the port during a check, and must wait for its end. */
const postponed: ToWorker[] = [];

tuneEngine();

// Messages wait in the port until it listens. Without a grammar the thread ends, and each request fails with the reason.
void loadGrammars().then(() => port.on('message', handle));

const send = (message: FromWorker): void => port.postMessage(message);

function handle(message: ToWorker): void {
  if ('abort' in message) return measurements.get(message.abort)?.abort();
  projects.apply(message.changes);
  answer(message.id, message.call);
}

function answer(id: number, { operation, params }: Call): void {
  const reply = (result: ResultOf<Operation>): void => send({ id, result });
  switch (operation) {
    case 'check':
      return void check(id, params).then((result) => {
        reply(result);
        postponed.splice(0).forEach(handle);
      });
    case 'projects':
      return reply(projects.describe(params.paths));
    case 'discover':
      return reply(projects.discover(params.folders));
    case 'measure': {
      const analyzer = projects.analyzerOf(params.path);
      // Not awaited: checks go on while nvcc runs.
      void abortable(id, (signal) => analyzer.measure([params.path], { signal })).then(reply);
    }
  }
}

/** The picker and the status bar need no analysis, so a check answers them in passing. What changes anything waits. */
function answerInPassing(): void {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    const message = next.message as ToWorker;
    const waitsFor = [...postponed, message].some((one) => 'changes' in one && changesProjects(one.changes));
    if ('abort' in message || message.call.operation !== 'projects' || waitsFor) postponed.push(message);
    else answer(message.id, message.call);
  }
}

const changesProjects = ({ environment, buffers, files }: Changes): boolean =>
  environment !== undefined || buffers.size + files.size > 0;

async function check(
  id: number,
  { path, onlyIfItCanLaunch, ...shortcuts }: ParamsOf<'check'>,
): Promise<ResultOf<'check'>> {
  const analyzer = projects.analyzerOf(path);
  if (analyzer.isExcluded(path)) return 'excluded';
  if (onlyIfItCanLaunch && !analyzer.canLaunch(path)) return 'cannot-launch';
  const throwIfCancelled = (): void => {
    answerInPassing();
    if (Atomics.load(cancelledCheck, 0) === id) throw CANCELLED;
  };
  await analyzer.restore([path], shortcuts.maxIncluders);
  try {
    throwIfCancelled();
    const onProgress = (progress: Progress): void => void (progress.done > 0 && send({ id, progress }));
    return projects.resultOf(path, analyzer.check([path], { throwIfCancelled, onProgress, ...shortcuts }));
  } catch (error) {
    if (error === CANCELLED) return 'cancelled';
    throw error;
  } finally {
    projects.persistSoon();
  }
}

async function abortable(id: number, run: (signal: AbortSignal) => Promise<MeasureResult>): Promise<MeasureResult> {
  const controller = new AbortController();
  measurements.set(id, controller);
  const result = await run(controller.signal);
  measurements.delete(id);
  return result;
}
