import type { JdtlsClient } from "../../jdtls/client.js";
import type { Mirror } from "../mirror.js";
import type { ImportPlan } from "./plan.js";

/** What the import made of the tree. */
export class Project {
  constructor(
    readonly plan: ImportPlan,
    /** Relative to the root, innermost first. */
    readonly sourceRoots: string[],
    /** Causes that make answers incomplete. */
    readonly problems: string[],
  ) {}

  static async load(client: JdtlsClient, mirror: Mirror, plan: ImportPlan, importErrors: string[]): Promise<Project> {
    const command = { command: "java.project.listSourcePaths", arguments: [] };
    const listed = plan.builds.length
      ? await client.request<{ data?: { path: string }[] }>("workspace/executeCommand", command)
      : {};
    const built = (listed.data ?? []).flatMap(({ path }) => mirror.pathOf(path) ?? []).map((path) => path || ".");
    const roots = [...new Set([...plan.plainRoots, ...built])].sort((a, b) => b.length - a.length);
    return new Project(plan, roots, importErrors.map(mirror.translate.bind(mirror)));
  }

  /** Undefined for a file that jdtls does not compile. */
  sourceRootOf(path: string): string | undefined {
    return this.sourceRoots.find((root) => /^[./]+$/.test(root) || path.startsWith(`${root}/`));
  }

  isTest(path: string): boolean {
    return /(^|\/)(tests?|it|\w+Tests?|testFixtures|[\w-]*test-sources)(\/|$)/.test(this.sourceRootOf(path) ?? "");
  }

  encodingOf(path: string): string {
    void path;
    return "utf-8";
  }
}
