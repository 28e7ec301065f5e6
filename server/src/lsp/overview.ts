import { type Context, ignoreFailure } from './context';
import type { Documents } from './documents';
import type { Profiles } from './profiles';
import { type FileOverview, type LaunchOverview, Method } from './protocol';
import { findingsAt, launchSitesOf } from './sites';
import { lowestOccupancy, outcomeText, summaryOf, threadsText, variantsOf } from './variants';
import type { CheckedFile } from './worker-messages';

/** The client answers each `launchesChanged` by asking for the whole overview. */
const NOTIFY_INTERVAL_MS = 150;

/** The list of the launches in all checked files. */
export function provideOverview({ connection, client, documents, checker }: Context, profiles: Profiles): void {
  let notification: NodeJS.Timeout | undefined;

  connection.onRequest(Method.overview, (): FileOverview[] =>
    [...checker.results]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, { checked }]) => ({
        uri: documents.uriOf(file),
        launches: checked ? overviewOf(checked, documents) : [],
      }))
      .filter(({ launches }) => launches.length > 0),
  );

  if (!client.extendedProtocol) return;
  const notifySoon = (): void => {
    notification ??= setTimeout(() => {
      notification = undefined;
      ignoreFailure(connection.sendNotification(Method.launchesChanged));
    }, NOTIFY_INTERVAL_MS);
  };
  checker.onDidChangeResult(notifySoon);
  profiles.onDidLoad(notifySoon);
}

function overviewOf({ report, targets }: CheckedFile, documents: Documents): LaunchOverview[] {
  return launchSitesOf(report).map((site) => {
    const variants = variantsOf(site, targets);
    const kernels = new Set(variants.map(({ kernel }) => kernel));
    return {
      kernel: kernels.size === 1 ? variants[0]!.kernel : site.kernel,
      ...documents.locationOf(site.location),
      isCall: site.kind === 'wrapper-call',
      summary: summaryOf(variants),
      size: threadsText(variants),
      outcome: outcomeText(variants),
      occupancy: lowestOccupancy(variants),
      findings: findingsAt(site).map(({ code, severity, message, location }) => ({
        code,
        severity,
        message,
        location: documents.locationOf(location),
      })),
    };
  });
}
