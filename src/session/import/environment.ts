/**
 * All that a file's bindings depend on besides the Java sources, as one hash for each module: jdtls and our bundle, their
 * settings, the JDKs, Lombok and its configuration, and the source roots, options and libraries of the module and of those
 * that it uses. The hash is the same in every worktree that has the same build.
 */
import { join, posix } from "node:path";
import { remembered } from "../../base/collections.js";
import type { Config } from "../../base/config.js";
import { childrenOf } from "../../base/folders.js";
import { hashOf, hashOfJson } from "../../base/hash.js";
import { digestOf } from "../../base/java-programs.js";
import type { Jdks } from "../../base/jdks.js";
import { productVersion } from "../../base/package.js";
import type { OwnModule } from "../../build/module.js";
import type { ImportPlan } from "../../build/project/plan.js";
import { isJar } from "../../files/exclusions.js";
import type { Mirror } from "../../files/mirror.js";
import { withoutPlaces } from "../../files/repository-cache.js";
import { lastingStampOf, statOrNothing } from "../../files/stamp.js";
import { lombokPin, pin } from "../../jdtls/pin.js";

const jdkFiles = ["release", "lib/modules", "jre/lib/rt.jar", "lib/src.zip", "src.zip"];

const stampAt = (path: string): string => lastingStampOf(statOrNothing(path));

/** It works out each hash once. The session makes a new one with each plan, and when javac has handed over files. */
export class Environment {
  private readonly byModule = new Map<string, string | undefined>();
  private readonly ownParts = new Map<OwnModule, string | undefined>();
  private readonly libraries = new Map<string, string | undefined>();
  private shared: string | undefined;

  constructor(
    private readonly parts: { config: Config; jdks: Jdks; mirror: Mirror },
    private readonly plan: ImportPlan,
  ) {}

  /**
   * Undefined where a change could go unnoticed: for an Eclipse project of the user's own, a folder of classes that we do
   * not follow, and a jdtls behind a launcher.
   */
  of(name: string): string | undefined {
    return remembered(this.byModule, name, () => {
      const seen = new Set([name]);
      const hashes: (string | undefined)[] = [];
      for (const each of seen) {
        const module = this.plan.modules.find((other) => other.name === each);
        hashes.push(module && remembered(this.ownParts, module, () => this.ownPart(module)));
        for (const used of module?.dependsOn ?? []) seen.add(used);
      }
      if (hashes.includes(undefined) || this.parts.config.settings.JDTLS_COMMAND) return undefined;
      return hashOfJson([(this.shared ??= this.sharedPart()), hashes]);
    });
  }

  /** The same for all modules together. */
  get ofAll(): string | undefined {
    const hashes = this.plan.modules.map(({ name }) => this.of(name));
    const hasOthers = this.plan.builds.some(({ kind }) => kind === "eclipse");
    return hasOthers || hashes.includes(undefined) ? undefined : hashOfJson(hashes);
  }

  /** The sources that are attached to libraries. They change the text of a class, but no binding. */
  get attachedSources(): string[] {
    const named = Object.values(this.plan.files).flatMap((text) => [...text.matchAll(/ sourcepath="([^"]*)"/g)]);
    return [...new Set(named.map(([, jar]) => jar!))].map((jar) => `${jar} ${stampAt(jar)}`);
  }

  private sharedPart(): string {
    const { config, jdks, mirror } = this.parts;
    const { JDTLS_HOME: home, JDTLS_JVM_ARGS, JDTLS_SETTINGS } = config.settings;
    const homes = [
      jdks.server.home,
      ...jdks.installed.map((jdk) => jdk.home),
      ...this.plan.modules.map(({ jdk }) => jdk),
    ];
    const jdkStamps = [...new Set(homes)].map((jdk) => jdk && [jdk, jdkFiles.map((name) => stampAt(join(jdk, name)))]);
    const lombokConfigs = [...mirror.files].flatMap(([path, { hash }]) =>
      posix.basename(path) === "lombok.config" ? `${path} ${hash}` : [],
    );
    return hashOfJson([
      [productVersion, digestOf({ name: "bundle" }), pin.version],
      home && childrenOf(join(home, "plugins")).map((jar) => [jar, stampAt(jar)]),
      [JDTLS_JVM_ARGS, JDTLS_SETTINGS, this.plan.settings, jdkStamps],
      this.plan.usesLombok && [lombokPin.version, lombokConfigs.sort()],
    ]);
  }

  private ownPart({ location, ...module }: OwnModule): string | undefined {
    const { mirror } = this.parts;
    const jars = [...module.libraries, ...module.processors];
    const stamps = jars.map((jar) => remembered(this.libraries, jar, () => this.libraryStamp(jar)));
    if (stamps.includes(undefined)) return undefined;
    const options = this.plan.files[posix.join(location, ".settings/org.eclipse.jdt.core.prefs")];
    const described = [module, stamps, options];
    // jdtls's name for a class holds the path of its jar, so what names a jar in the mirror fits no other worktree.
    const place = mirror.pathsAmong(module.libraries).length > 0 ? mirror.root : "";
    return hashOf(place + withoutPlaces(JSON.stringify(described), [mirror.root]));
  }

  /** jdtls is told of a change to a class file only if it is one of the mirror's. */
  private folderStamp(library: string): string | undefined {
    const { mirror } = this.parts;
    const [folder] = mirror.pathsAmong([library]);
    if (folder === undefined) return undefined;
    const classes = mirror.pathsBelow(folder).filter((path) => path.endsWith(".class"));
    if (!classes.every((path) => mirror.files.has(path))) return undefined;
    return hashOfJson(classes.sort().map((path) => [path, mirror.files.get(path)!.hash]));
  }

  private libraryStamp(library: string): string | undefined {
    const { mirror } = this.parts;
    const mirrored = mirror.files.get(mirror.pathsAmong([library])[0] ?? "");
    const stats = statOrNothing(library);
    if (stats?.isDirectory()) return this.folderStamp(library);
    if (stats && !(stats.isFile() && isJar(library))) return undefined;
    return mirrored?.hash ?? lastingStampOf(stats);
  }
}
