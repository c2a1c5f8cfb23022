import type { Jdks } from "../../base/jdks.js";
import type { ImportFault, Module } from "../../build/module.js";
import {
  borrowedJdkFaults,
  foreignSources,
  hasKnownCompilers,
  jdkFaults,
  languageFaults,
  reportedFaults,
} from "../../build/project/faults.js";
import type { ImportPlan } from "../../build/project/plan.js";
import { Project } from "../../build/project/project.js";
import type { Mirror } from "../../files/mirror.js";
import { build } from "../../jdtls/build.js";
import type { JdtlsClient } from "../../jdtls/client.js";
import { importedProjects, moduleOfImported } from "./imported.js";

/** Tracks the result of the import in one session: its modules and its faults. */
export class Importer {
  /** Faults that jdtls does not keep as diagnostics. They last until it restarts. */
  lasting: ImportFault[] = [];
  /** The last jdtls that was started. Its faults stay known after it has stopped. */
  private client: JdtlsClient | undefined;
  private imported: Module[] = [];
  private hasErrors = false;

  constructor(
    private readonly mirror: Mirror,
    private readonly jdks: Jdks,
  ) {}

  /** Must be called before jdtls is initialized, to receive the status of the import. */
  attach(client: JdtlsClient): void {
    [this.client, this.lasting, this.hasErrors] = [client, [], false];
    client.on("status", ({ type, message }) => {
      if (type === "ProjectStatus") this.hasErrors = message !== "OK";
    });
  }

  get hasFailed(): boolean {
    return this.lasting.length + this.reportedFaults([]).length > 0;
  }

  /** Reads the Eclipse projects as they are after an import. */
  async load(plan: ImportPlan): Promise<Project> {
    const { mirror, client } = this;
    if (!client || !plan.builds.some(({ kind }) => kind === "eclipse")) return this.project(plan);
    // Only a build makes sure that the errors have been published.
    if (this.hasErrors) await build(client);
    this.imported = [];
    for (const project of importedProjects(mirror, plan.builds)) {
      this.imported.push(await moduleOfImported(mirror, client, project));
    }
    return this.project(plan);
  }

  /** The project with the faults that are known now. It asks jdtls nothing. */
  project(plan: ImportPlan): Project {
    const { mirror, jdks } = this;
    const modules = [...plan.modules, ...this.imported];
    const foreign = foreignSources(mirror.files, modules, plan.model.sets);
    const faults = [
      ...plan.model.faults,
      ...jdkFaults([...plan.model.sets.map((set) => ({ name: set.module, level: set.level })), ...this.imported], jdks),
      ...borrowedJdkFaults(plan.model.sets),
      ...this.lasting,
      ...this.reportedFaults(this.imported),
      ...languageFaults(foreign, (path) => hasKnownCompilers(mirror, plan.model, path)),
    ];
    return new Project(plan, modules, faults, foreign);
  }

  private reportedFaults(eclipseModules: Module[]): ImportFault[] {
    return this.client ? reportedFaults(this.mirror, this.client.diagnostics, eclipseModules) : [];
  }
}
