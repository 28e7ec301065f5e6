import * as vscode from 'vscode';
import { LanguageClient, State, TransportKind, WorkDoneProgress } from 'vscode-languageclient/node';
import {
  type ClientOptions,
  Command,
  type FileOverview,
  type LaunchDetails,
  type LaunchParams,
  Method,
  type NvccConsentParams,
  type NvccStatus,
  type ProfileParams,
  type ProfileSummary,
  SETTINGS_SECTION,
  type TargetInfo,
  type TargetParams,
  type TrustParams,
  type WorkspaceSummary,
} from '../../server/src/lsp/protocol';
import { CPP_FILES, NOTEBOOK_CELLS, PRODUCT, PYTHON_FILES } from './product';
import { linkToRulePage } from './rule-pages';

function initializationOptions(): object {
  const client: ClientOptions = { richMarkdown: true, extendedProtocol: true, trusted: vscode.workspace.isTrusted };
  return { ...vscode.workspace.getConfiguration().get<object>(SETTINGS_SECTION), client };
}

/** The language server, and all that it says beyond LSP. */
export class Server {
  private readonly client: LanguageClient;
  private readonly targetChanged = new vscode.EventEmitter<void>();
  private readonly launchesChanged = new vscode.EventEmitter<void>();
  private readonly nvccChanged = new vscode.EventEmitter<NvccStatus>();
  private started: Promise<void> | undefined;

  readonly onDidChangeTarget = this.targetChanged.event;
  readonly onDidChangeLaunches = this.launchesChanged.event;
  readonly onDidChangeNvcc = this.nvccChanged.event;

  constructor(context: vscode.ExtensionContext, mayRunNvcc: (nvcc: string) => Promise<boolean>) {
    const client = new LanguageClient(
      SETTINGS_SECTION,
      PRODUCT,
      { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
      {
        documentSelector: [...CPP_FILES, ...PYTHON_FILES, ...NOTEBOOK_CELLS],
        initializationOptions,
        markdown: {
          isTrusted: { enabledCommands: Object.values(Command) },
          supportHtml: true,
          supportThemeIcons: true,
        },
        middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToRulePage)) },
      },
    );
    this.client = client;
    context.subscriptions.push(
      client.onNotification(Method.targetChanged, () => this.targetChanged.fire()),
      client.onNotification(Method.launchesChanged, () => this.launchesChanged.fire()),
      client.onNotification(Method.nvccStatus, (status: NvccStatus) => this.nvccChanged.fire(status)),
      client.onRequest(Method.nvccConsent, ({ nvcc }: NvccConsentParams) => mayRunNvcc(nvcc)),
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Starting) return;
        this.nvccChanged.fire({ compiling: [] });
        this.targetChanged.fire();
        this.launchesChanged.fire();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(async () => {
        if (client.state !== State.Stopped)
          await client.sendNotification(Method.didChangeTrust, { trusted: true } satisfies TrustParams);
      }),
    );
  }

  get running(): boolean {
    return this.client.isRunning();
  }

  /** Only the first call starts it. A request does too. */
  start(): Promise<void> {
    return (this.started ??= this.client.start());
  }

  async stop(): Promise<void> {
    if (this.running) await this.client.stop();
  }

  async restart(): Promise<void> {
    // A server that hangs fails to stop in time, and the client then ends its process.
    await this.stop().catch((error: unknown) => this.client.warn('The server did not stop in time.', error, false));
    await (this.started = this.client.start());
  }

  showLog(): void {
    this.client.outputChannel.show();
  }

  compileAgain(): Promise<void> {
    return this.client.sendNotification(Method.compileAgain);
  }

  target(document: vscode.Uri | undefined): Promise<TargetInfo> {
    return this.client.sendRequest(Method.target, { uri: document?.toString() } satisfies TargetParams);
  }

  launch(params: LaunchParams): Promise<LaunchDetails | null> {
    return this.client.sendRequest(Method.launch, params);
  }

  readProfile(path: string): Promise<ProfileSummary> {
    return this.client.sendRequest(Method.readProfile, { path } satisfies ProfileParams);
  }

  overview(): Promise<FileOverview[]> {
    return this.client.sendRequest(Method.overview);
  }

  async checkWorkspace(
    onProgress: (percentage: number, file: string | undefined) => void,
    cancellation: vscode.CancellationToken,
  ): Promise<WorkspaceSummary> {
    const workDoneToken = crypto.randomUUID();
    const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.kind === 'report') onProgress(progress.percentage ?? 0, progress.message);
    });
    try {
      return await this.client.sendRequest(Method.checkWorkspace, { workDoneToken }, cancellation);
    } finally {
      listener.dispose();
    }
  }
}
