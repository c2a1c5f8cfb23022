import { statSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../../base/files.js";
import { some } from "../../base/words.js";
import type { Launch } from "../../build/launch.js";
import type { Observer, RunContext } from "../context/observer.js";
import { recordingSettings, type ProfileKind } from "../jvm/recording.js";
import { samplesOf, type Sample } from "./profile.js";
import type { Profiles } from "./profiles.js";

/** Has each JVM of a run make a flight recording, and sums those. */
export class Profiling implements Observer {
  private readonly files: string[] = [];
  private readonly repository: string;

  constructor(
    private readonly context: RunContext,
    private readonly kind: ProfileKind,
    private readonly profiles: Profiles,
  ) {
    this.repository = join(context.runFolder.work, "recorder");
  }

  next({ jdk }: Launch): Promise<{ options: string[]; request: object }> {
    const recording = join(this.context.runFolder.work, `${this.context.run.id}-${this.files.length}.jfr`);
    this.files.push(recording);
    return Promise.resolve({
      options: [
        `-XX:FlightRecorderOptions=stackdepth=512,repository="${this.repository}"`,
        // Without these, time in inlined code goes to the nearest safepoint.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+DebugNonSafepoints",
      ],
      request: { recording, setting: recordingSettings(this.kind, jdk.major) },
    });
  }

  async finish(): Promise<void> {
    const { run, code } = this.context;
    const written = this.files.filter((file) => statSync(file, { throwIfNoEntry: false })?.size);
    try {
      if (written.length < this.files.length)
        run.notices.add("partial_answer", "A JVM ended before it wrote its recording, so the profile lacks that.");
      const samples: Sample[][] = [];
      for (const file of written)
        samples.push(samplesOf(await this.profiles.read(file, "The recording", this.kind), this.kind, code));
      const { order } = run;
      const subject =
        "steps" in order
          ? order.steps.flatMap(({ owners }) => [...owners.keys()])
          : "main" in order
            ? [order.main]
            : [];
      if (written.length > 0) this.profiles.keep(this.kind, samples.flat(), some(subject, 2), run.id);
    } finally {
      for (const file of [...this.files, this.repository]) remove(file);
    }
  }
}
