/**
 * Runs the compilers of Kotlin, Groovy and Scala.
 *
 * The way that is always right is the build's own step. Its tool runs in the copy of the project that javac reads too,
 * after we have put our classes into the build's output folders there. Maven stays running between such compiles, and
 * Gradle is started for each. Where the whole command line of Kotlin's compiler is known, that compiler is called
 * directly instead, and compiles only what an edit affects. If that fails to give a verdict, the build's step runs.
 */
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { groupBy } from "../base/collections.js";
import type { Config } from "../base/config.js";
import { Failure, messageOf } from "../base/errors.js";
import { remove, textIn, withScratch } from "../base/files.js";
import { childrenOf, isInside, privateFolder, rootKey, slashed } from "../base/folders.js";
import { compiled, type Program } from "../base/java-programs.js";
import { chooseJdks, javaOf, type Jdk, type Jdks } from "../base/jdks.js";
import type { Logger } from "../base/log.js";
import { gradleCommand, gradleScript } from "../build/gradle/command.js";
import { summaryOf } from "../build/gradle/run.js";
import type { GradleInstallation } from "../build/invocation/gradle-launchers.js";
import type { MavenInstallation } from "../build/invocation/maven-launchers.js";
import { failureOf } from "../build/invocation/tool-run.js";
import { mavenCommand } from "../build/maven/command.js";
import type { RuntimeBuild } from "../build/runtime.js";
import { upstreamOf, type PathEntry, type SourceSet } from "../build/source-set.js";
import { isJava } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import { stampOf, statOrNothing } from "../files/stamp.js";
import { asmJars } from "../jdtls/install.js";
import type { Assignment } from "./assignments.js";
import type { ClassFacts } from "./class-facts.js";
import { CompilerFailed, compilerJvmOptions, ResidentJvm } from "./resident.js";
import { foldersOf, type SetState } from "./set-state.js";
import type { SourceSnapshot } from "./snapshot.js";

/** What a run of a compiler came to. */
export interface Outcome {
  hasPassed: boolean;
  /** What it printed, and the reason that its step gave for failing. */
  log: string;
  failure?: string | undefined;
  /** The files that it wrote, by their paths in a class folder. They last until the next run. */
  written: Map<string, string>;
}

/** The parts of a pass that the compilers read. */
interface PassParts {
  snapshot: SourceSnapshot;
  assignments: Map<string, Assignment>;
  states: Map<string, SetState>;
}

type Answer = Pick<Outcome, "hasPassed" | "failure"> & { log?: string };

export function languagesProgram(jdk: Jdk, asm: string[]): Program {
  return {
    name: "languages",
    jdk,
    options: [...(jdk.major > 8 ? ["--release", "8"] : []), "-cp", asm.join(delimiter)],
  };
}

/** The files below a folder, by their paths from there. */
function filesIn(folder: string): Map<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.map((name) => [slashed(name), join(folder, name)] as const);
  return new Map(files.filter(([, file]) => statOrNothing(file)?.isFile()));
}

export class OtherCompilers {
  /** By JDK, and for Maven by build. `key` says when one must be started anew. */
  private readonly running = new Map<string, { key: string; jvm: ResidentJvm }>();
  /** By output folder of the build: the stamps of the classes that it was last given. */
  private readonly laid = new Map<string, string>();
  /** By set: the hash of each source that Kotlin's records know, and whether that compile has passed. */
  private readonly recorded = new Map<string, Map<string, string>>();
  private readonly apiClasses = new Map<string, { stamp: string; files: Map<string, Buffer> }>();
  /** By set: the inputs on which its compiler came to no verdict, so that it is not run on them again. */
  readonly failures = new Map<string, { inputs: string; reason: string }>();
  /** The sets for which the direct call of Kotlin's compiler has given another verdict than the build's step. */
  readonly disproved = new Set<string>();
  private stopping = new AbortController();
  private isClosed = false;
  private knownJdks: Jdks | undefined;

  /** `folder` is the compiler's output folder. */
  constructor(
    private readonly folder: string,
    private readonly mirror: Mirror,
    private readonly config: Config,
    readonly log: Logger,
  ) {}

  get jvms(): ResidentJvm[] {
    return [...this.running.values()].map(({ jvm }) => jvm);
  }

  /** Nothing starts after this. */
  close(): void {
    this.isClosed = true;
  }

  async stop(): Promise<void> {
    const { jvms } = this;
    this.stopping.abort(new Failure("cancelled", "The compile was stopped."));
    this.stopping = new AbortController();
    for (const known of [this.running, this.laid, this.failures]) known.clear();
    await Promise.all(jvms.map((jvm) => jvm.stop()));
  }

  async read(build: RuntimeBuild, files: string[]): Promise<ClassFacts[]> {
    if (files.length === 0) return [];
    const jvm = await this.languagesJvm(build);
    return (await jvm.ask<{ classes: ClassFacts[] }>("read", { file: files })).classes;
  }

  /** The class files of a set that Java code can name, as they were when its API last changed. */
  apiClassesOf(id: string, state: SetState | undefined): Map<string, Buffer> {
    if (!state) return new Map();
    if (this.apiClasses.get(id)?.stamp !== state.apiStamp) {
      const paths = [...state.units.values()].flatMap(({ classes }) =>
        classes.map(({ name }) => `${name.replaceAll(".", "/")}.class`),
      );
      const { classes } = foldersOf(this.folder, id);
      const files = new Map(paths.map((path) => [path, readFileSync(join(classes, path))]));
      this.apiClasses.set(id, { stamp: state.apiStamp, files });
    }
    return this.apiClasses.get(id)!.files;
  }

  /** With `onlyEdits`, nothing but its own sources has changed since the last call. */
  async byKotlin(
    parts: PassParts,
    build: RuntimeBuild,
    { set, files }: Assignment,
    onlyEdits: boolean,
  ): Promise<Outcome> {
    const { snapshot } = parts;
    const { roots, resident } = set.other!;
    const work = join(foldersOf(this.folder, set.id).folder, "kotlin");
    const own = new Map([...files].filter(([path]) => !isJava(path)));
    const known = onlyEdits && existsSync(work) ? this.recorded.get(set.id) : undefined;
    this.recorded.delete(set.id);
    if (!known) remove(work);
    const classes = privateFolder(join(work, "classes"));
    const paths = (entries: PathEntry[]): string[] =>
      entries
        .map((entry) => ("file" in entry ? entry.file : foldersOf(this.folder, entry.set).classes))
        .filter(existsSync);
    const java = [...parts.assignments.values()]
      .flatMap((each) => [...each.files.keys(), ...each.spare.keys()])
      .filter((path) => isJava(path) && roots.some((root) => isUnder(root, path)));
    const absolute = (some: Iterable<string>): string[] => [...new Set(some)].map((path) => snapshot.absolute(path));
    const friends = paths(resident!.friends);
    const jvm = await this.languagesJvm(build);
    const answer = await jvm.ask<Answer>("kotlin", {
      jar: resident!.jars,
      root: snapshot.root,
      records: join(work, "records"),
      source: absolute(own.keys()),
      changed: absolute([...own.keys()].filter((path) => known?.get(path) !== own.get(path))),
      removed: absolute([...(known?.keys() ?? [])].filter((path) => !own.has(path))),
      option: [
        ...resident!.options,
        ...["-d", classes, "-classpath", paths(resident!.classPath).join(delimiter)],
        ...(friends.length > 0 ? [`-Xfriend-paths=${friends.join(",")}`] : []),
        ...absolute(java),
      ],
    });
    // After a failure the compiler is told of the same edits again, and of any file that is edited back meanwhile.
    const stillDue = [...(known ?? []), ...own].map(
      ([path]) => [path, known?.get(path) === own.get(path) ? own.get(path)! : ""] as const,
    );
    this.recorded.set(set.id, answer.hasPassed ? own : new Map(stillDue));
    return { log: "", ...answer, written: filesIn(classes) };
  }

  /** Runs steps of one build, which for Maven is one. A step that its tool did not get to has no outcome. */
  async byTool(parts: PassParts, build: RuntimeBuild, sets: SourceSet[]): Promise<Map<string, Outcome>> {
    if (sets.some(({ output }) => !isInside(this.mirror.base, output!)))
      throw new CompilerFailed("its output folder lies outside the project");
    this.layOut(parts, sets);
    const stampsOf = (files: Iterable<string>): Map<string, string> =>
      new Map([...files].map((file) => [file, stampOf(statOrNothing(file))]));
    const before = stampsOf(sets.flatMap(({ output }) => [...filesIn(this.inCopy(output!)).values()]));
    const sources = new Map([...parts.snapshot.hashes.keys()].map((path) => [parts.snapshot.absolute(path), path]));
    const sourcesBefore = stampsOf(sources.keys());
    const answers = await (build.kind === "maven" ? this.byMaven(build, sets[0]!) : this.byGradle(parts, build, sets));
    // A step of the build may have formatted sources. The next compile copies those again.
    for (const [file, stamp] of stampsOf(sources.keys()))
      if (stamp !== sourcesBefore.get(file)) parts.snapshot.distrust(sources.get(file)!);
    return new Map(
      [...answers].map(([{ id, output }, answer]) => {
        const all = [...filesIn(this.inCopy(output!))];
        const written = new Map(all.filter(([, file]) => before.get(file) !== stampOf(statOrNothing(file))));
        return [id, { log: "", ...answer, written }];
      }),
    );
  }

  /** Fills the output folders that these steps read or write with what a clean build would have there. */
  private layOut({ assignments, states, snapshot }: PassParts, due: SourceSet[]): void {
    const all = [...assignments.values()].map(({ set }) => set);
    const needed = new Set(due.flatMap((set) => upstreamOf(set, all)));
    for (const id of needed) for (const next of upstreamOf(assignments.get(id)!.set, all)) needed.add(next);
    const involved = all.filter((set) => (needed.has(set.id) || due.includes(set)) && !set.isVersioned);
    for (const [output = "", sets] of groupBy(involved, (set) => set.output)) {
      if (!isInside(this.mirror.base, output)) continue;
      const given = sets.filter((set) => !due.includes(set));
      const stamp = given.map(({ id }) => `${states.get(id)?.stamp} ${assignments.get(id)!.resources}`).join();
      const [target, isWritten] = [this.inCopy(output), given.length < sets.length];
      if (!isWritten && this.laid.get(output) === stamp && existsSync(target)) continue;
      this.laid.delete(output);
      // Scala's plugin skips its work when it finds its notes beside the output.
      const notes = childrenOf(dirname(target)).filter((file) => /\.timestamp$|^analysis$/.test(basename(file)));
      for (const each of [target, ...(isWritten ? notes : [])]) remove(each);
      privateFolder(target);
      // Compilers look for their extensions among the resources, which Gradle copies by itself.
      const services = given.flatMap(({ kind, resources }) => (kind === "maven" ? resources : []));
      for (const folder of services.map((each) => snapshot.absolute(`${each}/META-INF`)).filter(existsSync))
        cpSync(folder, join(target, "META-INF"), { recursive: true });
      for (const classes of given.map(({ id }) => foldersOf(this.folder, id).classes).filter(existsSync))
        cpSync(classes, target, { recursive: true });
      if (!isWritten) this.laid.set(output, stamp);
    }
  }

  private async byMaven(build: RuntimeBuild, set: SourceSet): Promise<Map<SourceSet, Answer>> {
    const report = build.report!;
    const jvm = await this.jvm(`maven ${build.folder}`, build.key, async () => {
      const command = await mavenCommand({
        launcher: report.launcher as MavenInstallation,
        jdk: report.jdk,
        jdks: this.jdks,
        config: this.config,
        top: this.inCopy(report.top!),
        poms: report.poms!.map((pom) => this.inCopy(pom)),
        env: process.env,
        folder: privateFolder(join(this.folder, "maven", rootKey(this.mirror.absolute(build.folder)))),
        request: { model: "yes", others: "yes" },
        jvmOptions: ["-XX:TieredStopAtLevel=1", "-Duser.language=en"],
        args: ["-Dkotlin.compiler.daemon=false", "validate"],
      });
      return new ResidentJvm(command, this.inCopy(this.mirror.absolute(build.folder)), this.limitSeconds);
    });
    const request = { folder: this.inCopy(this.mirror.absolute(set.folder)), step: this.inCopy(set.other!.step) };
    return new Map([[set, await jvm.ask<Answer>("compile", request)]]);
  }

  private byGradle(
    { assignments }: PassParts,
    build: RuntimeBuild,
    sets: SourceSet[],
  ): Promise<Map<SourceSet, Answer>> {
    const { config, jdks } = this;
    const launcher = build.report!.launcher as GradleInstallation;
    const steps = sets.map(({ other }) => other!.step);
    const provided = [...assignments.values()].flatMap(({ set }) => (set.output ? this.inCopy(set.output) : []));
    return withScratch(this.folder, async (scratch) => {
      const request = { steps, provided, jdks: jdks.installed.map(({ major }) => major) };
      writeFileSync(join(scratch, "request"), JSON.stringify(request));
      const command = gradleCommand({
        launcher: { ...launcher, jar: this.inCopy(launcher.jar) },
        jdk: build.report!.jdk,
        jdks,
        config,
        env: { ...process.env, JAVA_LSP_FOLDER: scratch },
        jvmOptions: [
          "-XX:TieredStopAtLevel=1",
          "-Duser.language=en",
          "-Dstdout.encoding=UTF-8",
          "-Dstderr.encoding=UTF-8",
          "-Dsun.stdout.encoding=UTF-8",
          "-Dsun.stderr.encoding=UTF-8",
        ],
        args: ["--warn", "--continue", "--no-build-cache", "--init-script", gradleScript("compile"), ...steps],
      });
      const run = { folder: this.inCopy(this.mirror.absolute(build.folder)), config, signal: this.stopping.signal };
      this.requireOpen();
      const log = await failureOf(run, command, 4_000_000).catch((error: unknown) => {
        throw error instanceof Failure ? error : new CompilerFailed(messageOf(error));
      });
      const events = textIn(scratch, "events").split("\n").filter(Boolean);
      const answers = events.map((line) => JSON.parse(line) as Answer & { step: string });
      if (answers.length === 0) throw new CompilerFailed(summaryOf(log ?? ""));
      // Gradle repeats some of the messages in its summary.
      const printed = log?.split(/^FAILURE: /m, 1)[0];
      return new Map(answers.map((answer) => [sets[steps.indexOf(answer.step)]!, { ...answer, log: printed ?? "" }]));
    });
  }

  /** It runs on the JDK of the build tool, which the project's version of Kotlin's compiler is known to accept. */
  private languagesJvm({ report }: RuntimeBuild): Promise<ResidentJvm> {
    const { jdk } = report!;
    return this.jvm(jdk.home, "", async () => {
      const asm = await asmJars(this.config);
      const classes = await compiled(languagesProgram(jdk, asm), this.config.folders.cache);
      const args = [...compilerJvmOptions(jdk), "-cp", [classes, ...asm].join(delimiter), "javalspmcp.Languages"];
      return new ResidentJvm(
        { program: javaOf(jdk.home), args, env: process.env },
        this.mirror.root,
        this.limitSeconds,
      );
    });
  }

  private async jvm(name: string, key: string, start: () => Promise<ResidentJvm>): Promise<ResidentJvm> {
    const known = this.running.get(name);
    if (known?.jvm.pid && known.key === key) return known.jvm;
    await known?.jvm.stop();
    const jvm = await start().catch((error: unknown) => Promise.reject(new CompilerFailed(messageOf(error))));
    this.running.set(name, { key, jvm });
    if (this.isClosed) await this.stop();
    this.requireOpen();
    return jvm;
  }

  private requireOpen(): void {
    if (this.isClosed) throw new Failure("cancelled", "The daemon is stopping.");
  }

  /** Rewrites the mirror's paths to those of the compiler's copy. */
  private inCopy(text: string): string {
    return text.replaceAll(this.mirror.base, () => join(this.folder, "tree"));
  }

  private get jdks(): Jdks {
    return (this.knownJdks ??= chooseJdks(this.config.settings));
  }

  private get limitSeconds(): number {
    return this.config.settings.JAVA_LSP_MCP_BUILD_SECONDS;
  }
}
