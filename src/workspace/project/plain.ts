import { posix } from "node:path";
import { preferencesFile } from "../../jdtls/initialize.js";
import { isUnder } from "./source-roots.js";

export interface PlainProject {
  sourceRoots: string[];
  jars: string[];
  /** Folders of other builds, which a source root may enclose. */
  builds: string[];
  level: number;
}

function xml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * The Eclipse project that stands for a plain folder, as files for the mirror's base folder, from which `prefix` leads to
 * the root. Unlike jdtls's own guess at a plain folder, it takes effect with the file event that announces it.
 */
export function plainProjectFiles(prefix: string, project: PlainProject): Record<string, string> {
  const { sourceRoots, jars, builds } = project;
  const sources = sourceRoots.map((root) => {
    const folder = posix.join(prefix, root);
    const nested = [...sourceRoots, ...builds].filter((other) => other !== root && isUnder(root, other));
    const excluding = nested.map((other) => `${posix.relative(`/${folder}`, posix.join("/", prefix, other))}/`);
    return `<classpathentry kind="src" path="${xml(folder === "." ? "" : folder)}" excluding="${xml(excluding.join("|"))}"/>`;
  });
  const level = project.level <= 8 ? "1.8" : String(project.level);
  return {
    ".project": `<projectDescription><name>workspace</name>
<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>`,
    ".classpath": [
      '<?xml version="1.0" encoding="UTF-8"?><classpath>',
      ...sources,
      '<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/>',
      ...jars.map((jar) => `<classpathentry kind="lib" path="${xml(posix.join(prefix, jar))}"/>`),
      '<classpathentry kind="output" path=".classes"/></classpath>',
    ].join("\n"),
    ".settings/org.eclipse.jdt.core.prefs": preferencesFile({
      "eclipse.preferences.version": "1",
      "org.eclipse.jdt.core.compiler.compliance": level,
      "org.eclipse.jdt.core.compiler.source": level,
      "org.eclipse.jdt.core.compiler.codegen.targetPlatform": level,
    }),
  };
}
