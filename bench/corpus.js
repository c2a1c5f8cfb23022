// The projects that the benchmark runs on.
import { cpSync, renameSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { commitAll, javaFiles, read, scratch, write } from "../test/support/files.js";
import { lang3 } from "../test/support/lang3.js";

/** commons-lang3 under `src`, or that and further copies of it in renamed packages. */
export function plainCorpus(copies = 1) {
  const original = lang3();
  const root = scratch("corpus");
  cpSync(original, join(root, "src"), { recursive: true });
  for (let copy = 1; copy < copies; copy++) {
    const renamed = javaFiles(original).map((path) => [
      `src/${path.replace("lang3", `copy${copy}`)}`,
      read(original, path).replaceAll("commons.lang3", `commons.copy${copy}`),
    ]);
    write(root, Object.fromEntries(renamed));
  }
  return root;
}

/** The same code in a package with a long name. */
export function longPackage() {
  const [original, folder] = [lang3(), "com/example/enterprise/platform/foundation/shared/utilities/language"];
  const files = javaFiles(original).map((path) => [
    `src/${path.replace("org/apache/commons/lang3", folder)}`,
    read(original, path).replaceAll("org.apache.commons.lang3", folder.replaceAll("/", ".")),
  ]);
  return { root: write(scratch("corpus"), Object.fromEntries(files)), folder };
}

/** A committed Maven build in which each module has 40 classes of 60 methods, and uses the one before. */
export function manyModules(count) {
  const own = "<groupId>bench</groupId><version>1</version>";
  const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
  const all = (length, each) => Array.from({ length }, (_, n) => each(n));
  const files = {
    "pom.xml": pom(`${own}<artifactId>top</artifactId><packaging>pom</packaging>
<modules>${all(count, (m) => `<module>m${m}</module>`).join("")}</modules>
<properties><maven.compiler.release>17</maven.compiler.release>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin></plugins></build>`),
  };
  for (let m = 0; m < count; m++) {
    const uses =
      m > 0 ? `<dependencies><dependency>${own}<artifactId>m${m - 1}</artifactId></dependency></dependencies>` : "";
    files[`m${m}/pom.xml`] = pom(
      `<parent>${own}<artifactId>top</artifactId></parent><artifactId>m${m}</artifactId>${uses}`,
    );
    for (let c = 0; c < 40; c++) {
      const below = (n) => (m > 0 ? `m${m - 1}.C${c}.f${n}(names)` : n);
      const methods = all(
        60,
        (n) => `  public static int f${n}(java.util.List<String> names) { return names.size() + ${below(n)}; }\n`,
      );
      files[`m${m}/src/main/java/m${m}/C${c}.java`] = `package m${m};\npublic class C${c} {\n${methods.join("")}}\n`;
    }
  }
  return commitAll(write(scratch("modules"), files));
}

/** The peer reads a plain folder only through Eclipse's project files. */
export function withEclipseFiles(root) {
  return write(root, {
    ".project": `<projectDescription><name>corpus</name>
<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>`,
    ".classpath": `<classpath><classpathentry kind="src" path="src"/><classpathentry kind="output" path="bin"/>
<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/></classpath>`,
  });
}

export function mavenCorpus() {
  const root = scratch("maven");
  mkdirSync(join(root, "src/main"), { recursive: true });
  renameSync(lang3(), join(root, "src/main/java"));
  return write(root, {
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
<groupId>bench</groupId><artifactId>corpus</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin></plugins></build>
</project>`,
  });
}

/** A committed tree of tiny classes, 20 to a package. */
export function manyFiles(count) {
  const files = Array.from({ length: count }, (_, n) => {
    const folder = `m${Math.floor(n / 1000)}/p${Math.floor(n / 20)}`;
    return [`src/${folder}/C${n}.java`, `package ${folder.replace("/", ".")};\nclass C${n} { int value; }\n`];
  });
  return commitAll(write(scratch("many"), Object.fromEntries(files)));
}
