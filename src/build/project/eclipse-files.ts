import { posix } from "node:path";
import { newestLevel, type Jdk } from "../../base/jdks.js";
import { runtimeName, versionName } from "../../base/levels.js";
import { escapeXml } from "../../base/xml.js";
import type { Mirror } from "../../files/mirror.js";
import { isUnder, pathFrom } from "../../files/source-roots.js";
import { preferencesFile } from "../../jdtls/initialize.js";
import { sourcesBeside } from "../artifacts.js";
import { valuesOf } from "../javac-arguments.js";
import { defaultEncoding, type OwnModule } from "../module.js";

const outputNames = { main: ".classes", test: ".test-classes" };

/** One line of a `.classpath` file. Each flag that is set becomes an attribute. */
function classpathEntry(fields: Record<string, string>, flags: Record<string, boolean | string> = {}): string {
  const given = Object.entries(fields).map(([name, value]) => ` ${name}="${escapeXml(value)}"`);
  const set = Object.keys(flags).filter((name) => flags[name]);
  const attributes = set
    .map((name) => `<attribute name="${name}" value="${escapeXml(String(flags[name]))}"/>`)
    .join("");
  return `<classpathentry${given.join("")}><attributes>${attributes}</attributes></classpathentry>`;
}

/**
 * The Eclipse project that stands for a module, as texts by path. Unlike jdtls's own guess at a plain folder, it takes
 * effect with the file event that announces it.
 */
export function eclipseFiles(mirror: Mirror, module: OwnModule, jdk: Jdk): Record<string, string> {
  const { location, sources, processors } = module;
  // Eclipse reaches a folder outside the project only through a link.
  const links = sources.filter(({ folder }) => !isUnder(location, folder)).map(({ folder }) => folder);
  const local = (folder: string): string =>
    links.includes(folder) ? `linked-${links.indexOf(folder)}` : pathFrom(location, folder, mirror.above);
  const linked = links.map(
    (folder) =>
      `<link><name>${local(folder)}</name><type>2</type><location>${escapeXml(mirror.absolute(folder))}</location></link>`,
  );
  const encodings = sources
    .filter(({ encoding }) => encoding !== defaultEncoding)
    .map(
      ({ folder, encoding }) => [`encoding/${local(folder) ? `/${local(folder)}` : "<project>"}`, encoding] as const,
    );
  const jars = processors.map((jar) => `<factorypathentry kind="EXTJAR" id="${escapeXml(jar)}" enabled="true"/>`);
  const files = {
    ".project": `<?xml version="1.0" encoding="UTF-8"?><projectDescription><name>${escapeXml(module.name)}</name>
<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>
<linkedResources>${linked.join("")}</linkedResources></projectDescription>`,
    ".classpath": classpath(mirror, module, jdk, local),
    ".settings/org.eclipse.jdt.core.prefs": preferences(compilerOptions(module, jdk)),
    ".settings/org.eclipse.core.resources.prefs": preferences({
      "encoding/<project>": defaultEncoding,
      ...Object.fromEntries(encodings),
    }),
    ...(jars.length > 0 && {
      ".factorypath": `<factorypath>${jars.join("\n")}</factorypath>`,
      ".settings/org.eclipse.jdt.apt.core.prefs": preferences(processorOptions(module, local)),
    }),
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [posix.join(location, name), text]));
}

function preferences(values: Record<string, string>): string {
  return preferencesFile({ "eclipse.preferences.version": "1", ...values });
}

function classpath(mirror: Mirror, module: OwnModule, jdk: Jdk, local: (folder: string) => string): string {
  const { sources, modular = false, sharesTests, testOnly, seesTestsOf, compilerArgs } = module;
  const sourceEntries = sources.map(({ folder, test, including = [], excluding = [], hidden = [] }) => {
    const nested = sources.filter((other) => other.folder !== folder && isUnder(folder, other.folder));
    const left = [
      ...excluding,
      ...hidden,
      ...nested.map((other) => `${pathFrom(folder, other.folder, mirror.above)}/`),
    ];
    // In a plain folder no build keeps tests apart, and a guess must not cause errors.
    const apart = test && !sharesTests && module.kind !== "plain" && !sources.every((root) => root.test);
    const fields = { kind: "src", path: local(folder), including: including.join("|"), excluding: left.join("|") };
    return classpathEntry({ ...fields, ...(apart && { output: outputNames.test }) }, { optional: true, test: apart });
  });
  const flags = (item: string): Record<string, boolean> => {
    const test = testOnly.includes(item) && !sharesTests && !sources.every((root) => root.test);
    return { test, module: modular && !test };
  };
  const exported = [...new Set(valuesOf(compilerArgs, "--add-exports"))]
    .filter((each) => /^(java|jdk)\./.test(each))
    .join(":");
  const runtime = `org.eclipse.jdt.internal.debug.ui.launcher.StandardVMType/${runtimeName(jdk)}`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?><classpath>',
    ...sourceEntries,
    classpathEntry(
      { kind: "con", path: `org.eclipse.jdt.launching.JRE_CONTAINER/${runtime}` },
      { module: modular || exported !== "", "add-exports": exported },
    ),
    ...module.dependsOn.map((name) =>
      classpathEntry(
        { kind: "src", path: `/${name}`, combineaccessrules: "false" },
        { ...flags(name), without_test_code: !seesTestsOf.includes(name) },
      ),
    ),
    ...module.libraries.map((jar) => {
      // jdtls notices a changed jar only when it is named as a file of the project.
      const inMirror = mirror.pathOf(jar);
      const path = inMirror && isUnder(module.location, inMirror) ? local(inMirror) : jar.replaceAll("\\", "/");
      const sourcepath = inMirror ? undefined : sourcesBeside(jar);
      return classpathEntry({ kind: "lib", path, ...(sourcepath && { sourcepath }) }, flags(jar));
    }),
    `<classpathentry kind="output" path="${outputNames.main}"/></classpath>`,
  ].join("\n");
}

function compilerOptions({ syntaxLevel, processors, compilerArgs }: OwnModule, jdk: Jdk): Record<string, string> {
  // Above the level of its JDK, jdtls's searches miss what lambdas hold.
  const level = Math.min(syntaxLevel, newestLevel, jdk.major);
  const version = versionName(level);
  const when = (enabled: boolean): string => (enabled ? "enabled" : "disabled");
  const options = {
    // Below the version of its JDK, the indexer looks each class up in ct.sym, which takes minutes on a large project.
    compliance: versionName(Math.min(jdk.major, newestLevel)),
    source: version,
    "codegen.targetPlatform": version,
    release: when(false),
    processAnnotations: when(processors.length > 0),
    // At any level but the newest, enabling previews makes the compiler report nothing.
    "problem.enablePreviewFeatures": when(compilerArgs.includes("--enable-preview") && level === newestLevel),
    "problem.reportPreviewFeatures": "ignore",
  };
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => [`org.eclipse.jdt.core.compiler.${key}`, value]),
  );
}

function processorOptions(
  { compilerArgs, processorOutput: { main, test } }: OwnModule,
  local: (folder: string) => string,
): Record<string, string> {
  const given = compilerArgs.flatMap((arg) => {
    const [, name, value = "org.eclipse.jdt.apt.NULLVALUE"] = /^-A([^=]+)(?:=(.*))?$/.exec(arg) ?? [];
    return name ? [[`org.eclipse.jdt.apt.processorOptions/${name}`, value] as const] : [];
  });
  return {
    "org.eclipse.jdt.apt.aptEnabled": "true",
    "org.eclipse.jdt.apt.reconcileEnabled": "false",
    "org.eclipse.jdt.apt.genSrcDir": main ? local(main) : ".apt_generated",
    "org.eclipse.jdt.apt.genTestSrcDir": test ? local(test) : ".apt_generated_tests",
    ...Object.fromEntries(given),
  };
}
