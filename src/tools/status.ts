import * as z from "zod";
import { limits } from "../base/limits.js";
import { memoryOfTrees } from "../base/memory.js";
import { productVersion } from "../base/package.js";
import { clip, count, some } from "../base/words.js";
import type { Workspace } from "../session/workspace.js";
import { defineTool } from "./kit/define.js";

const moduleShape = z.object({
  name: z.string(),
  folder: z.string(),
  kind: z.enum(["maven", "gradle", "eclipse", "plain"]),
  level: z.number(),
  jdk: z.string().optional(),
  dependsOn: z.array(z.string()),
  libraries: z.number(),
  sourceRoots: z.array(z.object({ folder: z.string(), test: z.boolean(), encoding: z.string() })),
});

const statusShape = z.object({
  state: z.enum(["starting", "ready", "failed", "stopped"]),
  phase: z.string(),
  root: z.string(),
  version: z.string(),
  readOnly: z.boolean(),
  pid: z.number(),
  jdtls: z.enum(["stopped", "starting", "running"]),
  jdtlsPid: z.number().optional(),
  bindingsStored: z.boolean(),
  javacPids: z.array(z.number()),
  memoryMb: z.number(),
  restarts: z.number(),
  lastError: z.string().optional(),
  sourceRoots: z.array(z.string()),
  modules: z.array(moduleShape),
  jdks: z.array(z.object({ home: z.string(), version: z.number(), runsJdtls: z.boolean() })),
  importProblems: z.array(z.string()),
  notes: z.array(z.string()),
  uncoveredFiles: z.array(z.string()).describe("Sources that are not compiled; at most 1000"),
  totalUncovered: z.number(),
});

type Status = z.infer<typeof statusShape>;

function statusOf({ config, jdks, javacPids, supervisor, session }: Workspace, memoryMb: number): Status {
  const { state, phase, restarts, lastError, isNeeded } = supervisor;
  const jdtlsPid = session?.server.running?.process.child.pid;
  const project = session?.project;
  const { filled, uncovered } = session?.project.coverageOf(session.files.keys()) ?? {
    filled: new Set<string>(),
    uncovered: [],
  };
  return {
    state,
    phase,
    root: config.root,
    version: productVersion,
    readOnly: config.settings.JAVA_LSP_MCP_READ_ONLY,
    pid: process.pid,
    jdtls: isNeeded && state === "starting" ? "starting" : jdtlsPid === undefined ? "stopped" : "running",
    jdtlsPid,
    bindingsStored: session?.store?.isFilled ?? false,
    javacPids,
    memoryMb,
    restarts,
    lastError,
    sourceRoots: [...filled].sort(),
    modules: (project?.modules ?? []).map(({ name, folder, kind, level, jdk, dependsOn, libraries, sources }) => ({
      name,
      folder,
      kind,
      level,
      jdk,
      dependsOn,
      libraries: libraries.length,
      sourceRoots: sources
        .filter((root) => filled.has(root.folder))
        .map(({ folder, test, encoding }) => ({ folder, test, encoding })),
    })),
    jdks: jdks.installed.map(({ home, major }) => ({ home, version: major, runsJdtls: home === jdks.server.home })),
    importProblems: [...new Set(project?.faults.map(({ message }) => message))],
    notes: project?.plan.model.notes ?? [],
    uncoveredFiles: uncovered.slice(0, limits.pageItems),
    totalUncovered: uncovered.length,
  };
}

function statusText(now: Status): string {
  const jdtls =
    now.jdtls === "stopped" ? "jdtls not running (it starts when needed)" : `jdtls pid ${now.jdtlsPid ?? "none"}`;
  return [
    `${now.root}: ${now.state === "starting" ? `starting (${now.phase})` : now.state}${now.readOnly ? ", read-only" : ""}`,
    `version ${now.version}, pid ${now.pid}, ${jdtls}, ${now.memoryMb} MB, ${now.restarts} restarts${now.bindingsStored ? ", bindings stored" : ""}`,
    ...(now.lastError ? [`last error: ${now.lastError}`] : []),
    `JDKs: ${now.jdks.map(({ home, version, runsJdtls }) => `${version} at ${home}${runsJdtls ? " (runs jdtls)" : ""}`).join(", ")}`,
    ...now.notes,
    ...(now.state === "ready" || now.modules.length > 0 ? [`${count(now.modules.length, "module")}:`] : []),
    ...atMost(
      60,
      now.modules.map((module) => moduleText(module, now.jdks)),
    ),
    ...(now.importProblems.length > 0 ? [`${count(now.importProblems.length, "import problem")}:`] : []),
    ...atMost(
      20,
      now.importProblems.map((problem) => clip(problem, 600)),
    ),
    ...(now.totalUncovered > 0 ? [`${count(now.totalUncovered, "source file")} not compiled:`] : []),
    ...atMost(10, now.uncoveredFiles, now.totalUncovered),
  ].join("\n");
}

function atMost(most: number, lines: string[], total = lines.length): string[] {
  return [...lines.slice(0, most), ...(total > most ? [`and ${total - most} more`] : [])].map((line) => `  ${line}`);
}

function moduleText(module: Status["modules"][number], jdks: Status["jdks"]): string {
  const { name, folder, kind, level, dependsOn, libraries, sourceRoots } = module;
  const jdk = jdks.find(({ home }) => home === module.jdk)?.version ?? level;
  const facts = [
    kind,
    `Java ${level}${jdk === level ? "" : ` on JDK ${jdk}`}`,
    count(libraries, "library", "libraries"),
  ];
  if (dependsOn.length > 0) facts.push(`uses ${some(dependsOn)}`);
  const roots = sourceRoots.map((root) => {
    const path = root.folder.startsWith(`${folder}/`) ? root.folder.slice(folder.length + 1) : root.folder;
    return /^utf-?8$/i.test(root.encoding) ? path : `${path} (${root.encoding})`;
  });
  return `${name}${name === folder ? "" : ` in ${folder}`} (${facts.join(", ")}): ${some(roots, 40) || "no sources"}`;
}

export const status = defineTool({
  name: "java_status",
  description:
    "Is the project loaded, and how? Modules, source roots, JDKs, import problems, uncovered files. Never waits.",
  needs: "nothing",
  input: {},
  output: statusShape,
  run: async (_args, { workspace, call }) => {
    const [memoryMb] = await memoryOfTrees([process.pid]);
    const now = statusOf(workspace, memoryMb!);
    const { session } = workspace;
    if (session) call.warnings.addAll(workspace.warnings(session));
    return { data: () => now, text: () => statusText(now) };
  },
});
