/**
 * Starts a session, that is, one jdtls process on one import of the project:
 * 1. The user's tree is copied into the mirror.
 * 2. The build model is read, from the cache or by running Maven or Gradle, and Eclipse project files are written from
 *    it.
 * 3. jdtls starts. It reuses its data folder only if it saved that in an orderly stop, for the same import and
 *    libraries. From here on, calls that need only javac can run (stage "model").
 * 4. jdtls imports the projects. From here on, our bundle can answer (stage "bindings").
 * 5. jdtls indexes the projects and runs their annotation processors. Now every call can run (stage "index").
 */
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { Failure, messageOf } from "../base/errors.js";
import { remove } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { productVersion } from "../base/package.js";
import { clip } from "../base/words.js";
import { planImport } from "../build/project/plan.js";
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
import { Session } from "./session.js";
import type { RootState } from "./state/root-state.js";

interface Hooks {
  mirrorLock: ReadWriteLock;
  /** Gets the session at each stage before the last. */
  onStage: (session: Session) => void;
  restart: (options?: { clean: boolean }) => void;
}

/** Resolves once the session can answer every call. The mirror is locked except while jdtls imports and indexes. */
export async function launch(rootState: RootState, request: StartRequest, hooks: Hooks): Promise<Session> {
  const hold = await hooks.mirrorLock.enter("exclusive");
  try {
    return await launchLocked(rootState, request, hooks, () => hold.release());
  } finally {
    hold.release();
  }
}

async function launchLocked(
  rootState: RootState,
  { clean, isAsked, signal, onPhase }: StartRequest,
  { mirrorLock, onStage, restart }: Hooks,
  unlock: () => void,
): Promise<Session> {
  const { config, mirror, data, jdks, log } = rootState;
  const configFolder = join(rootState.cacheFolder, `config-${pin.version}`);
  onPhase("copying sources");
  const lack = lackOfRoom(rootState);
  if (lack) throw lack;
  await data.claim();
  if (clean) mirror.wipe();
  if (clean && isAsked)
    for (const each of [rootState.repositoryCache.pathOf(), rootState.runs.preparation.plans.folder]) remove(each);
  if (!mirror.isIntact) rootState.compiler.forget();
  const mirrorWasIntact = mirror.isIntact;
  await rootState.sync.open();
  rootState.buildModels.forget();
  rootState.runs.preparation.plans.forget();
  const bundle = bundleJar(config, jdks.server).catch((error: unknown) => ({ failure: messageOf(error) }));
  const plan = await planImport(rootState, signal, onPhase);
  const changes = [...mirror.takeChanges(), ...writeOwnFiles(mirror, plan.files)];
  const lombok = plan.usesLombok ? await lombokAgent(config.folders.cache) : { jvmArgs: [], faults: [] };
  const preferences = join(privateFolder(rootState.cacheFolder), "jdt.prefs");
  writeFileSync(preferences, preferencesFile(compilerPreferences));
  const settings = [{ "java.settings.url": preferences }, plan.settings, config.settings.JDTLS_SETTINGS];

  onPhase("starting jdtls");
  const options = {
    jdk: jdks.server,
    dataFolder: data.path,
    configFolder,
    jvmArgs: lombok.jvmArgs,
  };
  const commandLine = await jdtlsCommandLine(config, options);
  const sealFor = (fingerprint: string): string =>
    createHash("sha256")
      .update(JSON.stringify([productVersion, mirror.root, commandLine.program, settings, lombok, fingerprint]))
      .digest("hex");
  const { external } = rootState.sync;
  checkIndexes(rootState, plan.modules);
  external.recall();
  const warm = data.unseal(sealFor(plan.fingerprint)) && mirrorWasIntact && !external.haveChanged;
  if (!warm) data.wipe();
  if (clean) remove(configFolder);
  signal.throwIfAborted();

  const jvm = new JdtlsProcess(commandLine, data.path);
  const abandon = (): void => jvm.kill("was stopped");
  signal.addEventListener("abort", abandon);
  try {
    if (jvm.child.pid) data.recordPid(jvm.child.pid);
    log.info({ pid: jvm.child.pid, java: jdks.server.home, warm }, "starting jdtls");
    const client = new JdtlsClient(jvm, config.settings.JDTLS_HANG_SECONDS * 1000, log);
    const importer = new Importer(mirror, jdks, client);
    const seal = (): void => data.seal(sealFor(plan.fingerprint));
    const session = new Session(rootState, client, importer, importer.project(plan), {
      replaced: signal,
      restart,
      seal,
    });
    external.watch(session.project.externalFiles);
    await session.generate();
    // Only jdtls knows what an Eclipse project holds.
    const announce = (): void => void (plan.builds.some(({ kind }) => kind === "eclipse") || onStage(session));
    unlock();
    announce();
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
    session.imported(warm ? changes : []);
    announce();
    onPhase("indexing");
    await client.indexed();
    await mirrorLock.run("exclusive", async () => {
      await session.open();
      watchLibraries(rootState, session.project, true);
      if (session.project.generatesSources) onPhase("running annotation processors");
      await session.generate();
    });
    return session;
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
