import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { LRUCache } from "lru-cache";
import type { FileEvent } from "vscode-languageserver-protocol";
import { privateFolder } from "../base/folders.js";
import { build } from "../jdtls/build.js";
import { Interrupted, type JdtlsClient } from "../jdtls/client.js";
import type { Supervised } from "../jdtls/supervisor.js";
import { Documents } from "./documents.js";
import { isJava } from "./exclusions.js";
import { Gate } from "./gate.js";
import type { Mirror, MirrorChange } from "./mirror.js";
import { problemsOf, type Problem } from "./problems.js";
import { planImport, type ImportPlan } from "./project/plan.js";
import { Project } from "./project/project.js";
import type { Site } from "./site.js";

/** The files call for another import, so this session is over. */
export class Outdated extends Interrupted {}

const stopDeadlineMs = 4000;
const eventTypes = { created: 1, changed: 2, deleted: 3 } as const;

export function eventsOf(mirror: Mirror, changes: MirrorChange[]): FileEvent[] {
  // jdtls drops an event that repeats an earlier one, so only the last of each path counts.
  const last = new Map(changes.map(({ path, kind }) => [path, kind]));
  return [...last].map(([path, kind]) => ({ uri: mirror.uriOf(path), type: eventTypes[kind] }));
}

/** Writes the plan's own files where they differ, and returns the events for them. */
export function writeBaseFiles(mirror: Mirror, plan: ImportPlan): FileEvent[] {
  return Object.entries(plan.baseFiles).flatMap(([name, text]) => {
    const file = join(mirror.base, name);
    if (existsSync(file) && readFileSync(file, "utf8") === text) return [];
    privateFolder(dirname(file));
    mirror.write(file, text);
    return [{ uri: pathToFileURL(file).href, type: eventTypes.changed }];
  });
}

/** One run of jdtls on one import, with all that is known only for that run. */
export class Session implements Supervised {
  readonly documents: Documents;
  /** Answers for the present revision. */
  readonly answers = new LRUCache<string, object>({ max: 24 });
  /** Searches take turns: running them side by side gains no time and triples jdtls's memory. */
  readonly searches = new Gate();
  private compiled: Promise<Problem[]> | undefined;
  private packages = "";
  private hasCompiled = false;
  private stopping: Promise<void> | undefined;

  constructor(
    private readonly site: Site,
    readonly client: JdtlsClient,
    public project: Project,
    private readonly seal: () => void,
  ) {
    this.documents = new Documents(site.config.root, site.mirror, (path) => this.project.encodingOf(path));
  }

  get ended(): Promise<string> {
    return this.client.process.ended;
  }

  /** Whether the first, full compile is behind us. Later ones take little time. */
  get isCompiled(): boolean {
    return this.hasCompiled;
  }

  /** Tells jdtls what changed in the mirror, and waits until navigation reflects it. Needs exclusive access. */
  async announce(): Promise<void> {
    const { mirror, jdks } = this.site;
    const changes = mirror.takeChanges();
    if (changes.length === 0) return;
    this.answers.clear();
    this.compiled = undefined;
    const events = eventsOf(mirror, changes);
    const packages = [...mirror.files.values()].map(({ packageName }) => packageName).join();
    const onlyEdits = changes.every(({ path, kind }) => kind === "changed" && isJava(path));
    if (onlyEdits && packages === this.packages) return this.client.filesChanged(events);
    this.packages = packages;
    const plan = planImport(mirror, jdks);
    if (plan.fingerprint !== this.project.plan.fingerprint) throw new Outdated("has to import the project again");
    const replanned = writeBaseFiles(mirror, plan);
    await this.client.filesChanged([...events, ...replanned]);
    if (replanned.length > 0) this.project = await Project.load(this.client, mirror, plan, this.project.problems);
  }

  /** Every problem in the workspace. Callers at one revision share one build. */
  problems(): Promise<Problem[]> {
    const compile = async (): Promise<Problem[]> => {
      try {
        await build(this.client);
        const problems = problemsOf(this.client.diagnostics, this.site.mirror, this.documents);
        this.hasCompiled = true;
        this.site.baseline ??= { problems, at: new Date() };
        return problems;
      } catch (error) {
        this.compiled = undefined;
        throw error;
      }
    };
    return (this.compiled ??= compile());
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.client.stop(stopDeadlineMs).then((saved) => (saved ? this.seal() : undefined)));
  }
}
