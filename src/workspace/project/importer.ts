import { posix } from "node:path";
import { build } from "../../jdtls/build.js";
import type { JdtlsClient } from "../../jdtls/client.js";
import type { Site } from "../site.js";
import { foreignSources, jdkFaults, languageFaults, malformedPoms, reportedFaults } from "./faults.js";
import { importedProjects, moduleOfImported, textIn } from "./imported.js";
import { addGeneratedRoots, dropUnresolvableDescriptors } from "./maven/repairs.js";
import { standIns } from "./maven/stand-ins.js";
import type { Fault, Module, OwnModule } from "./module.js";
import { writeOwnFiles } from "./own-files.js";
import { filesOf, type ImportPlan } from "./plan.js";
import { Project } from "./project.js";

/** Follows what one jdtls makes of the plan, and mends what it leaves out. */
export class Importer {
  /** For the Maven modules that could not be imported. */
  standIns: OwnModule[] = [];
  /** Faults that jdtls does not keep as diagnostics. They last until it restarts. */
  readonly lasting: Fault[] = [];
  private imported: Module[] = [];
  private hasErrors = false;

  /** Must be made before jdtls is initialized, to hear how the import went. */
  constructor(
    private readonly site: Site,
    private readonly client: JdtlsClient,
  ) {
    client.on("status", ({ type, message }) => {
      if (type === "ProjectStatus") this.hasErrors = message !== "OK";
    });
  }

  get hasFailed(): boolean {
    return (
      this.lasting.length + this.standIns.length > 0 ||
      reportedFaults(this.site.mirror, this.client.diagnostics).length > 0
    );
  }

  /** Reads the Maven and Eclipse projects as they are after an import. */
  async load(plan: ImportPlan): Promise<Project> {
    const { site, client } = this;
    if (plan.builds.every(({ kind }) => kind === "gradle")) return this.project(plan);
    // Only a build makes sure that the errors have been published.
    if (this.hasErrors) await build(client);
    const own = [...plan.modules, ...this.standIns].map(({ location }) => location);
    const projects = importedProjects(site, own);
    this.imported = [];
    for (const project of projects.filter(({ isJava }) => isJava)) {
      const module = await moduleOfImported(site, client, plan, project);
      if (module.kind === "maven") await addGeneratedRoots(site, client, module, project);
      this.imported.push(module);
    }
    await dropUnresolvableDescriptors(site, client, this.imported, projects);
    const faults = reportedFaults(site.mirror, client.diagnostics);
    const needed = this.standIns.length === 0 ? standIns(site, plan, projects, [...faults, ...this.lasting]) : [];
    if (needed.length > 0) {
      this.standIns = needed;
      this.lasting.push(...faults.filter(({ cause }) => needed.some(({ folder }) => folder === cause?.folder)));
      const replaced = projects.filter((project) => needed.some(({ folder }) => folder === project.folder));
      if (replaced.length > 0)
        await this.change(
          [],
          replaced.map(({ folder }) => folder),
        );
      writeOwnFiles(site.mirror, { ...plan.files, ...filesOf(site, needed) });
      await this.change(
        needed.map(({ folder }) => posix.join(folder, ".project")),
        [],
      );
    }
    return this.project(plan);
  }

  /** One module's crash ends jdtls's whole import, whereas an update takes each module by itself. */
  async recover(plan: ImportPlan, errors: string[]): Promise<void> {
    const { data, mirror } = this.site;
    // The status says only that it failed.
    const logged = /^Contains: (.*)\r?\n([\w.]+(?:Exception|Error).*)?/m.exec(textIn(data.path, ".metadata/.log"));
    const reason = mirror.translate(logged?.slice(1).filter(Boolean).join(": ") ?? errors.join("; "));
    this.lasting.push({ message: `The import failed: ${reason}`, cause: { title: "the import failed", folder: "." } });
    if (plan.poms.length > 0) await this.update(plan.poms.map(({ file }) => file));
  }

  /** Has Maven read these poms again. */
  async update(poms: string[]): Promise<void> {
    const identifiers = poms.map((path) => ({ uri: this.site.mirror.uriOf(path) }));
    await this.untilImported(() => this.client.notify("java/projectConfigurationsUpdate", { identifiers }));
    // Errors that this cleared are published with the next build at the latest.
    this.hasErrors ||= reportedFaults(this.site.mirror, this.client.diagnostics).length > 0;
  }

  /** The project with the faults that are known now. It asks jdtls nothing. */
  project(plan: ImportPlan): Project {
    const { mirror, jdks } = this.site;
    const modules = [...plan.modules, ...this.imported, ...this.standIns];
    const foreign = foreignSources(mirror, modules);
    const malformed = malformedPoms(plan.poms);
    const reported = [...this.lasting, ...reportedFaults(mirror, this.client.diagnostics)];
    const faults = [...malformed, ...plan.faults, ...jdkFaults(modules, jdks), ...reported, ...languageFaults(foreign)];
    return new Project(plan, modules, faults, foreign);
  }

  private change(toImport: string[], toDelete: string[]): Promise<void> {
    const uris = [toImport, [], toDelete].map((paths) => paths.map((path) => this.site.mirror.uriOf(path)));
    const command = { command: "java.project.changeImportedProjects", arguments: uris };
    return this.untilImported(() => this.client.request("workspace/executeCommand", command));
  }

  private async untilImported(start: () => Promise<unknown>): Promise<void> {
    const done = this.client.until("status", ({ type }) => type === "ProjectStatus");
    await start();
    await done;
  }
}
