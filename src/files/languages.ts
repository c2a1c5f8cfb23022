/** The languages of the JVM that may stand beside Java. We compile them and find uses in them, but edit only Java. */
export type Language = "Kotlin" | "Groovy" | "Scala";

const byExtension: Record<string, Language> = { kt: "Kotlin", kts: "Kotlin", groovy: "Groovy", scala: "Scala" };

/** Undefined for Java, for Gradle's scripts and for any other file. */
export function languageOf(path: string): Language | undefined {
  return path.endsWith(".gradle.kts") ? undefined : byExtension[/\.(kts?|groovy|scala)$/.exec(path)?.[1] ?? ""];
}
