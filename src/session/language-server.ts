/**
 * The jdtls of one session. It may not run: it is started when a call needs it, and stopped when it has been idle for
 * long. While it cannot take file events, the changes to the mirror are collected for it. If the session ends meanwhile,
 * they are saved with its data for the next one.
 */
import type { Mirror, MirrorChange } from "../files/mirror.js";
import type { JdtlsClient } from "../jdtls/client.js";
import type { DataFolder } from "../jdtls/data-folder.js";
import type { JavaSettings } from "../jdtls/initialize.js";
import { Retry, type Stage } from "./needs.js";

const stopDeadlineMs = 4000;
const eventTypes = { created: 1, changed: 2, deleted: 3 } as const;

export class LanguageServer {
  /** Set from the start of the process until it is told to stop. */
  running: JdtlsClient | undefined;
  reached: Stage = "model";
  /** The settings that changes have sent to this process. */
  editSettings: JavaSettings = {};
  /** Resolves with the reason when a process ends without having been told to. */
  readonly crashed: Promise<string>;
  private onCrash!: (reason: string) => void;
  /** jdtls drops an event that repeats an earlier one, so only the last of each path counts. */
  private untold = new Map<string, MirrorChange["kind"]>();
  /** The import for which the data folder was saved in an orderly stop. Undefined if its contents cannot be trusted. */
  private savedFor: string | undefined;
  private startedFor = "";
  private stopping: Promise<void> = Promise.resolve();

  constructor(private readonly parts: { mirror: Mirror; data: DataFolder }) {
    this.crashed = new Promise((resolve) => (this.onCrash = resolve));
  }

  /** Without a process, the call waits for one and starts over. */
  get client(): JdtlsClient {
    if (!this.running) throw new Retry("jdtls is not running", "index");
    return this.running;
  }

  get hasMissedChanges(): boolean {
    return this.untold.size > 0;
  }

  get hasSavedData(): boolean {
    return this.savedFor !== undefined;
  }

  /** Takes over the data that an earlier session saved, unless something has happened since that jdtls would not notice. */
  inherit(isUsable: boolean): void {
    const seal = this.parts.data.unseal();
    if (!seal || !isUsable) return;
    this.savedFor = seal.fingerprint;
    this.untold = new Map(seal.missed as [string, MirrorChange["kind"]][]);
  }

  /** Resolves once the last process is gone. */
  whenStopped(): Promise<void> {
    return this.stopping;
  }

  /** Readies the data folder for a process that is about to start. True if its contents are kept. */
  prepare(fingerprint: string, isUsable: boolean): boolean {
    const isWarm = isUsable && this.savedFor === fingerprint;
    [this.savedFor, this.startedFor] = [undefined, fingerprint];
    if (isWarm) return true;
    this.parts.data.wipe();
    this.untold.clear();
    return false;
  }

  attach(client: JdtlsClient): void {
    this.running = client;
    this.editSettings = {};
    void client.process.ended.then((reason) => this.running === client && this.onCrash(reason));
  }

  /** Resolves once navigation reflects the changes. Until jdtls has its index it handles no file events, so they wait here. */
  async tell(changes: MirrorChange[]): Promise<void> {
    for (const { path, kind } of changes) this.untold.set(path, kind);
    if (this.reached !== "index") return;
    const events = [...this.untold].map(([path, kind]) => ({
      uri: this.parts.mirror.uriOf(path),
      type: eventTypes[kind],
    }));
    this.untold.clear();
    await this.client.filesChanged(events);
  }

  /** Ends the process, if there is one. From here on it counts as gone. */
  stop(savesData: boolean): Promise<void> {
    const { running, startedFor } = this;
    if (!running) return this.stopping;
    [this.running, this.reached] = [undefined, "model"];
    return (this.stopping = running
      .stop(savesData ? stopDeadlineMs : 0)
      .then((isSaved) => void (this.savedFor = isSaved && savesData ? startedFor : undefined)));
  }

  /** Marks the saved data as sound for the next session. */
  seal(): void {
    if (this.savedFor !== undefined) this.parts.data.seal({ fingerprint: this.savedFor, missed: [...this.untold] });
  }
}
