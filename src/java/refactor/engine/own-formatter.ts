import { posix } from "node:path";
import { shell } from "../../../base/shell.js";
import type { FormatPlugin } from "../../../build/invocation/report.js";
import type { Draft } from "../../../session/draft.js";
import type { FormatterProfile } from "./formatter-profile.js";

export interface OwnFormatter {
  name: string;
  /** To be run from the root. */
  command: string;
}

/** By Maven's artifact id or Gradle's task: the formatter's name, and the goal or task that rewrites the sources. */
const known: Record<string, [name: string, goal: string]> = {
  "spring-javaformat-maven-plugin": ["spring-javaformat", "spring-javaformat:apply"],
  "spotless-maven-plugin": ["Spotless", "spotless:apply"],
  "fmt-maven-plugin": ["google-java-format", "fmt:format"],
  "googleformatter-maven-plugin": ["google-java-format", "googleformatter:format"],
  "git-code-format-maven-plugin": ["google-java-format", "git-code-format:format-code"],
  "prettier-maven-plugin": ["Prettier", "prettier:write"],
  "formatter-maven-plugin": ["formatter-maven-plugin", "formatter:format"],
  spotlessJava: ["Spotless", "spotlessApply"],
  checkFormatMain: ["spring-javaformat", "format"],
  googleJavaFormat: ["google-java-format", "googleJavaFormat"],
  formatDiff: ["palantir-java-format", "formatDiff"],
};

/** Spotless may be there for a licence header or for other languages alone. */
const layoutStep = /google-?java-?format|palantir-?java-?format|eclipse|prettier|idea|clang/i;

function laysOutJava({ id, settings }: FormatPlugin): boolean {
  if (id === "spotless-maven-plugin") return layoutStep.test(/<java>.*<\/java>/s.exec(settings)?.[0] ?? "");
  return id in known && (id !== "spotlessJava" || settings === "" || layoutStep.test(settings));
}

/** The formatter that a file's build has, unless it is Eclipse's with `profile`, which jdtls follows just as well. */
export function ownFormatterOf(
  draft: Draft,
  path: string,
  profile: FormatterProfile | undefined,
): OwnFormatter | undefined {
  const [set] = draft.project.setsAround(path);
  const plugin = set?.formatPlugins?.find(laysOutJava);
  if (!set || !plugin) return undefined;
  const isEclipse = plugin.id === "formatter-maven-plugin" || /eclipse/i.test(plugin.settings);
  const isNamed = set.kind === "gradle" || plugin.settings.includes(posix.basename(profile?.path ?? "\0"));
  if (isEclipse && isNamed && profile?.isNamedByBuild) return undefined;
  const [name, goal] = known[plugin.id]!;
  const [wrapper, installed] = set.kind === "maven" ? (["mvnw", "mvn"] as const) : (["gradlew", "gradle"] as const);
  const program = draft.bytes(posix.join(set.buildFolder, wrapper)) ? shell.wrapper(wrapper) : installed;
  const command = shell.line([program, ...(plugin.profile ? [`-P${plugin.profile}`] : []), goal]);
  return { name, command: set.buildFolder === "." ? command : shell.inFolder(set.buildFolder, command) };
}
