/**
 * Starts a session, and later its jdtls:
 * 1. The user's tree is copied into the mirror.
 * 2. The build model is read, from the cache or by running Maven or Gradle, and Eclipse project files are written from
 *    it. From here on, calls that need only javac or stored bindings can run (stage "model").
 * 3. Once it is needed, jdtls starts. It reuses its data folder only if it saved that in an orderly stop, for the same
 *    import and libraries.
 * 4. jdtls imports the projects. From here on, our bundle can answer (stage "bindings").
 * 5. jdtls indexes the projects and runs their annotation processors. Now every call can run (stage "index").
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { Failure, messageOf } from "../base/errors.js";
import { remove } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { hashOfJson } from "../base/hash.js";
import { compiled } from "../base/java-programs.js";
import { buildJdk } from "../base/levels.js";
import { productVersion } from "../base/package.js";
import { clip } from "../base/words.js";
import { planImport } from "../build/project/plan.js";
import { serverProgram } from "../compile/server.js";
import { writeOwnFiles } from "../files/own-files.js";
import { bundleJar } from "../jdtls/bundle.js";
import { Interrupted, JdtlsClient, Rejected } from "../jdtls/client.js";
import { jdtlsCommandLine } from "../jdtls/command-line.js";
import { compilerPreferences, preferencesFile } from "../jdtls/initialize.js";
import { pin } from "../jdtls/pin.js";
import { JdtlsProcess } from "../jdtls/process.js";
import { PermanentFailure, type StartRequest } from "../jdtls/supervisor.js";
import { lackOfRoom } from "./disk-room.js";
import { Importer } from "./import/importer.js";
import { lombokAgent } from "./import/lombok.js";
import { checkIndexes, watchLibraries } from "./libraries.js";
import type { ReadWriteLock } from "./read-write-lock.js";
import { Session, type Lifecycle } from "./session.js";
import type { RootState } from "./state/root-state.js";

interface Hooks extends Omit<Lifecycle, "replaced"> {
  mirrorLock: ReadWriteLock;
  /** Has jdtls started, unless it runs. */
  wake: () => void;
  /** Whether a caller was told to ask again for generated sources. */
  awaitsGenerated: () => boolean;
  /** Gets the session at each stage before the last, and nothing once the start has ended. */
  onStage: (session: Session | undefined) => void;
}

/** Steps 1 and 2, during which the mirror is locked. */
export function openSession(rootState: RootState, request: StartRequest, hooks: Hooks): Promise<Session> {
  return hooks.mirrorLock.run("exclusive", () => openLocked(rootState, request, hooks));
}

async function openLocked(
  rootState: RootState,
  { clean, isAsked, signal, onPhase }: StartRequest,
  { restart, wake, awaitsGenerated }: Hooks,
): Promise<Session> {
  const { config, mirror, data, jdks, sync } = rootState;
  onPhase("copying sources");
  const lack = lackOfRoom(rootState);
  if (lack) throw lack;
  await data.claim();
  // javac runs in the mirror, and Windows does not remove a folder in which a process runs.
  if (clean || !mirror.isIntact) await rootState.compiler.forget();
  if (clean) for (const each of [mirror.base, configFolderOf(rootState)]) remove(each);
  if (clean && isAsked)
    for (const each of [rootState.repositoryCache.pathOf(), rootState.runs.preparation.plans.folder]) remove(each);
  const mirrorWasIntact = mirror.isIntact;
  await sync.open();
  rootState.buildModels.forget();
  rootState.runs.preparation.plans.forget();
  const onImportPhase = (phase: string): void => {
    onPhase(phase);
    // The first run of a build tool leaves a core free for compiling what comes next. A failure shows when that is needed.
    compiled(serverProgram(buildJdk(jdks)), config.folders.cache)
      .then(() => bundleJar(config, jdks.server))
      .catch(() => undefined);
  };
  const plan = await planImport(rootState, signal, onImportPhase);
  const changes = [...mirror.takeChanges(), ...writeOwnFiles(mirror, plan.files)];
  signal.throwIfAborted();

  const importer = new Importer(mirror, jdks);
  const session = new Session(rootState, importer, importer.project(plan), { replaced: signal, restart });
  sync.external.recall();
  session.server.inherit(mirrorWasIntact && !sync.external.haveChanged);
  await session.server.tell(changes);
  session.watchExternalFiles();
  await session.generate();
  if (hasEclipseProjects(session) || (session.lacksGenerated && awaitsGenerated())) wake();
  return session;
}

/** Only jdtls knows what an Eclipse project holds. */
function hasEclipseProjects({ project }: Session): boolean {
  return project.plan.builds.some(({ kind }) => kind === "eclipse");
}

function configFolderOf({ cacheFolder }: RootState): string {
  return join(cacheFolder, `config-${pin.version}`);
}

/** Steps 3 to 5. Calls and syncs go on meanwhile. Resolves once the session can answer every call. */
export async function startJdtls(
  rootState: RootState,
  session: Session,
  request: StartRequest,
  hooks: Hooks,
): Promise<void> {
  try {
    await runStages(rootState, session, request, hooks);
  } catch (error) {
    session.abandon();
    throw error;
  } finally {
    hooks.onStage(undefined);
  }
}

async function runStages(
  rootState: RootState,
  session: Session,
  { signal, onPhase }: StartRequest,
  { mirrorLock, onStage }: Hooks,
): Promise<void> {
  const { config, mirror, data, jdks, log, sync } = rootState;
  const { server, importer } = session;
  const announce = (): void => void (hasEclipseProjects(session) || onStage(session));
  announce();
  onPhase("starting jdtls");
  const { plan } = session.project;
  const bundle = bundleJar(config, jdks.server).catch((error: unknown) => ({ failure: messageOf(error) }));
  const lombok = plan.usesLombok ? await lombokAgent(config.folders.cache) : { jvmArgs: [], faults: [] };
  const options = {
    jdk: jdks.server,
    dataFolder: data.path,
    configFolder: configFolderOf(rootState),
    jvmArgs: lombok.jvmArgs,
  };
  await server.whenStopped();
  const commandLine = await jdtlsCommandLine(config, options);
  signal.throwIfAborted();
  session.requireCurrent();
  const preferences = join(privateFolder(rootState.cacheFolder), "jdt.prefs");
  writeFileSync(preferences, preferencesFile(compilerPreferences));
  const settings = [{ "java.settings.url": preferences }, plan.settings, config.settings.JDTLS_SETTINGS];
  checkIndexes(rootState, session.project.modules);
  const fingerprint = [productVersion, mirror.root, commandLine.program, settings, lombok, plan.fingerprint];
  const warm = server.prepare(hashOfJson(fingerprint), !sync.external.haveChanged);
  sync.external.watch(session.project.externalFiles, true);

  const jvm = new JdtlsProcess(commandLine, data.path);
  const abandon = (): void => jvm.kill("was stopped");
  signal.addEventListener("abort", abandon);
  try {
    if (jvm.child.pid) data.recordPid(jvm.child.pid);
    log.info({ pid: jvm.child.pid, java: jdks.server.home, warm }, "starting jdtls");
    const client = new JdtlsClient(jvm, config.settings.JDTLS_HANG_SECONDS * 1000, log);
    server.attach(client);
    importer.attach(client);
    const jar = await bundle;
    if (typeof jar !== "string") throw bundleFailure(config, jar.failure);
    const importErrors = await client.initialize(
      { folder: mirror.base, buildFiles: plan.buildFiles, bundles: [jar], settings },
      onPhase,
    );
    // jdtls starts even if a bundle does not load, so ours is asked a question that costs nothing.
    await client.facts("names", { name: "", isEarly: "yes" }).catch((error: unknown) => {
      throw error instanceof Rejected ? bundleFailure(config, error.reason) : error;
    });
    importer.lasting.push(...lombok.faults);
    if (importErrors.length > 0) {
      const failure = [...importErrors, ...data.loggedErrors()].join("; ");
      importer.lasting.push({ message: `The import failed: ${mirror.translate(failure)}` });
    }
    session.imported();
    announce();
    onPhase("indexing");
    await client.indexed();
    await mirrorLock.run("exclusive", async () => {
      await session.open();
      watchLibraries(rootState, session.project, true);
      if (session.project.generatesSources) onPhase("running annotation processors");
      await session.generate();
    });
  } catch (error) {
    abandon();
    const reason = await jvm.ended;
    if (error instanceof PermanentFailure) throw error;
    const cause = error instanceof Interrupted ? `jdtls ${reason}` : messageOf(error);
    throw new Failure("project_startup_failed", mirror.translate([cause, ...data.loggedErrors()].join("\n")));
  } finally {
    signal.removeEventListener("abort", abandon);
  }
}

/** Another jdtls will fail again in the same way. With the one that ships, the cause may pass, as a full disk does. */
function bundleFailure({ settings }: Config, cause: string): Error {
  const inUse = (["JDTLS_HOME", "JDTLS_COMMAND"] as const).filter((name) => settings[name]).join(" and ");
  const problem = "cannot compile or load java-lsp-mcp's plug-in";
  if (!inUse) return new Error(`jdtls ${problem}: ${clip(cause, 600)}`);
  const remedy = `Unset ${inUse} to use the version that ships (${pin.version}), and start the daemon again.`;
  return new PermanentFailure(
    "project_startup_failed",
    `The jdtls of ${inUse} ${problem}. ${remedy}\nCause: ${clip(cause, 600)}`,
  );
}
