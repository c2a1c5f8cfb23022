import { randomUUID } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { childrenOf, privateFolder } from "../../base/folders.js";
import type { Jdk } from "../../base/jdks.js";
import { limits } from "../../base/limits.js";
import type { Programs } from "../jvm/programs.js";
import { eventsOf, recordProcess, type ProfileKind, type RecordedStacks } from "../jvm/recording.js";
import { flameGraphPage } from "./flame-graph.js";
import { flamesOf, type Profile, type Sample } from "./profile.js";

/** The latest profiles of one root. Their recordings are deleted once they are read. */
export class Profiles {
  private readonly kept = new Map<string, Profile>();
  private made = 0;

  constructor(
    private readonly folder: string,
    private readonly programs: Programs,
    private readonly jdk: Jdk,
  ) {}

  get ids(): string[] {
    return [...this.kept.keys()];
  }

  get(id: string): Profile | undefined {
    return this.kept.get(id);
  }

  pageOf(id: string): string | undefined {
    const file = this.kept.get(id)?.flameGraph;
    return file && statSync(file, { throwIfNoEntry: false }) && readFileSync(file, "utf8");
  }

  /** `name` is what the caller knows the file by. */
  async read(file: string, name: string, kind: ProfileKind, signal?: AbortSignal): Promise<RecordedStacks> {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new Failure("file_not_found", `${name} is no file.`);
    if (stats.size > limits.recordingBytes)
      throw new Failure("limit_exceeded", `${name} is over ${limits.recordingBytes / 2 ** 20} MB.`);
    const read = await this.programs.stacks(file, eventsOf(kind), signal);
    if ("unreadable" in read)
      throw new Failure("invalid_arguments", `${name} is no whole flight recording: ${read.unreadable}`);
    return read;
  }

  async record(
    request: { pid: number; kind: ProfileKind; seconds: number },
    signal: AbortSignal,
  ): Promise<RecordedStacks> {
    const file = join(privateFolder(this.folder), `${randomUUID()}.jfr`);
    try {
      await recordProcess(this.jdk, request, file, signal);
      return await this.read(file, `The recording of ${request.pid}`, request.kind, signal);
    } finally {
      for (const each of [file, `${file}.jfc`]) remove(each);
    }
  }

  /** A run's profile goes by the run's id. `subject` is for the page's title. */
  keep(kind: ProfileKind, samples: Sample[], subject: string, id = `p${++this.made}`): Profile {
    const flameGraph = join(privateFolder(this.folder), `${Date.now()}-${id}.html`);
    writeFileSync(flameGraph, flameGraphPage(`${kind} profile of ${subject}`, flamesOf(samples)));
    this.kept.set(id, { id, kind, samples, flameGraph });
    for (const old of this.ids.slice(0, -limits.keptRuns)) this.kept.delete(old);
    const pages = childrenOf(this.folder).filter((file) => file.endsWith(".html"));
    for (const old of pages.sort().slice(0, -limits.keptRuns)) remove(old);
    return this.kept.get(id)!;
  }
}
