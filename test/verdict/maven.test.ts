import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { errorsOf, jdk, jdks, lacks, maven, mvn, usesOf } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { copyOf, edit, project, read, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { compilerArgs, dependency, errorLines, plugin, pom } from "./support.js";

const noRelease = { "maven.compiler.release": undefined, "maven.compiler.source": 17, "maven.compiler.target": 17 };
const execution = (goal, body = "") =>
  `<executions><execution><id>${goal}-more</id><goals><goal>${goal}</goal></goals>${body}</execution></executions>`;
const processor = `package tool;
import java.io.*; import java.util.*; import javax.annotation.processing.*; import javax.lang.model.element.*; import javax.tools.*;
@SupportedAnnotationTypes("tool.Named")
public class Namer extends AbstractProcessor {
  @Override public javax.lang.model.SourceVersion getSupportedSourceVersion() { return javax.lang.model.SourceVersion.latest(); }
  @Override public boolean process(Set<? extends TypeElement> found, RoundEnvironment round) {
    if (found.isEmpty()) return false;
    Filer filer = processingEnv.getFiler();
    try (Writer out = filer.createSourceFile("Names").openWriter()) {
      String prefix = filer.getResource(StandardLocation.CLASS_OUTPUT, "", "prefix.txt").getCharContent(true).toString().trim();
      out.write("class Names {");
      for (Element each : round.getElementsAnnotatedWith(Named.class)) out.write("static int " + prefix + each.getSimpleName() + ";");
      out.write("}");
    } catch (IOException error) { throw new UncheckedIOException(error); }
    return true;
  }
}`;

/** One module for each way in which a build may differ from what an IDE assumes. */
const modules = {
  levels: {
    "pom.xml": pom("levels", { properties: { "maven.compiler.release": 8, "maven.compiler.testRelease": 17 } }),
    "src/main/java/Old.java": "public class Old {}",
    "src/main/java/moved/Stray.java": "package elsewhere;\npublic class Stray {}",
    "src/test/java/Pair.java": "record Pair(Old old, elsewhere.Stray stray) {}",
  },
  profiled: {
    "pom.xml": pom("profiled", {
      rest: `<profiles><profile><id>usual</id><activation><jdk>[${jdks[0].major},${jdks[0].major + 1})</jdk></activation>
<properties><maven.compiler.release>11</maven.compiler.release></properties></profile></profiles>`,
    }).replace("<project>", "<!-- a\u00a0comment --><project>"),
    "src/main/java/Eleven.java": "class Eleven {}",
  },
  strict: {
    "pom.xml": pom("strict", {
      properties: noRelease,
      compiler: compilerArgs(
        "-Xlint:rawtypes",
        "-Werror",
        "--add-exports",
        "jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED",
      ).replace("<configuration>", "$&<excludes><exclude>**/Left*.java</exclude></excludes>"),
    }),
    "src/main/java/Inside.java": "class Inside { com.sun.tools.javac.util.Name name; LeftButUsed used; }",
    "src/main/java/LeftOut.java": "class LeftOut { Gone gone; }",
    "src/main/java/LeftButUsed.java": "class LeftButUsed {}",
  },
  versions: {
    "pom.xml": pom("versions", {
      properties: { "maven.compiler.release": 8 },
      compiler: execution(
        "compile",
        "<configuration><release>11</release><multiReleaseOutput>true</multiReleaseOutput><compileSourceRoots><root>${project.basedir}/src/main/java11</root></compileSourceRoots></configuration>",
      ),
      plugins: plugin(
        "maven-jar-plugin:3.4.1",
        `<configuration><archive><manifestEntries><Automatic-Module-Name>kinds.versions</Automatic-Module-Name></manifestEntries></archive></configuration>${execution("test-jar")}`,
      ),
    }),
    "src/main/java/v/Words.java": "package v;\npublic class Words { public static String first() { return null; } }",
    "src/main/java/v/Clock.java": "package v;\nclass Clock {}",
    "src/main/java11/v/Clock.java": "package v;\nclass Clock { boolean none = Words.first().isBlank(); }",
    "src/test/java/fake/Fake.java": "package fake;\npublic class Fake {}",
  },
  modular: {
    "pom.xml": pom("modular", {
      dependencies: [dependency("versions"), dependency("junit:junit:4.13.2", "<scope>test</scope>")],
    }),
    "src/main/java/module-info.java": "module kinds.modular { requires kinds.versions; exports m; }",
    "src/main/java/m/Open.java": "package m;\npublic class Open { String word = v.Words.first(); }",
    "src/test/java/m/OpenTest.java":
      "package m;\npublic class OpenTest { @org.junit.Test public void sees() { new Open().word.trim(); } }",
  },
  packaged: {
    "pom.xml": pom("packaged", {
      properties: { "maven.compiler.release": 8 },
      plugins: plugin(
        "moditect-maven-plugin:1.3.0.Final",
        execution(
          "add-module-info",
          "<phase>package</phase><configuration><module><moduleInfoSource>module late { exports late; }</moduleInfoSource></module></configuration>",
        ),
        "org.moditect",
      ),
    }),
    "src/main/java/late/Late.java": "package late;\npublic class Late {}",
    "src/main/java/kept/Kept.java": "package kept;\npublic class Kept {}",
  },
  blackbox: {
    "pom.xml": pom("blackbox", { dependencies: [dependency("packaged")] }),
    "src/main/java/module-info.java": "module box { exports box; }",
    "src/main/java/box/Box.java": "package box;\npublic class Box {}",
    "src/main/java/inner/Inner.java": "package inner;\npublic class Inner {}",
    "src/test/java/module-info.java": "open module box.test { requires box; requires late; requires java.logging; }",
    "src/test/java/t/Outside.java":
      "package t;\nclass Outside { box.Box box; late.Late late; java.util.logging.Level level; }",
  },
  tool: {
    "pom.xml": pom("tool", { compiler: "<configuration><proc>none</proc></configuration>" }),
    "src/main/java/tool/Named.java": "package tool;\npublic @interface Named {}",
    "src/main/java/tool/Namer.java": processor,
    "src/main/resources/META-INF/services/javax.annotation.processing.Processor": "tool.Namer\n",
  },
  user: {
    "pom.xml": pom("user", {
      dependencies: [
        dependency("tool"),
        dependency("versions", "<type>test-jar</type>"),
        dependency("org.projectlombok:lombok:1.18.42"),
      ],
      compiler: jdks[0].major >= 23 ? "<configuration><proc>full</proc></configuration>" : "",
    }),
    "src/main/resources/prefix.txt": "the",
    "src/main/java/One.java": "@tool.Named class One { fake.Fake fake; }",
    "src/main/java/Two.java": "@tool.Named class Two {}",
    "src/main/java/Both.java": "class Both {\n int one = Names.theOne;\n int two = Names.theTwo; }",
    "src/main/java/Wrap.java":
      "class Wrap {\n interface Any { <T extends Number> T as(Class<T> type); }\n @lombok.experimental.Delegate Any any;\n int n = as(Integer.class); }",
  },
  listed: {
    "pom.xml": pom("listed", {
      dependencies: [dependency("tool")],
      compiler: `<configuration><annotationProcessorPaths>${dependency("tool")}</annotationProcessorPaths></configuration>`,
    }),
    "src/main/resources/prefix.txt": "my",
    "src/main/java/Own.java": "@tool.Named class Own { Object own = Names.myOwn; }",
  },
  naming: {
    "pom.xml": pom("naming", {
      dependencies: [dependency("org.mapstruct:mapstruct-processor:1.6.3", "<scope>provided</scope>")],
      compiler: "<configuration><proc>none</proc></configuration>",
    }),
    "src/main/resources/META-INF/services/org.mapstruct.ap.spi.AccessorNamingStrategy": "Naming\n",
    "src/main/java/Naming.java": `public class Naming extends org.mapstruct.ap.spi.DefaultAccessorNamingStrategy {
  @Override public boolean isGetterMethod(javax.lang.model.element.ExecutableElement method) {
    return method.getSimpleName().toString().startsWith("got"); } }`,
  },
  mapped: {
    "pom.xml": pom("mapped", {
      dependencies: [dependency("org.mapstruct:mapstruct:1.6.3")],
      compiler: compilerArgs("-Amapstruct.suppressGeneratorTimestamp=true").replace(
        "<configuration>",
        `$&<annotationProcessorPaths>${dependency("org.mapstruct:mapstruct-processor:1.6.3")}${dependency("naming")}</annotationProcessorPaths>`,
      ),
    }),
    "src/main/java/Copier.java": `@org.mapstruct.Mapper(unmappedTargetPolicy = org.mapstruct.ReportingPolicy.ERROR)
public interface Copier {
  class From { public String gotName() { return null; } }
  class To { public void setName(String name) {} }
  To copy(From from); }`,
    "src/main/java/Bystander.java": "class Bystander { int one; }",
  },
  templated: {
    "pom.xml": pom("templated", {
      plugins: plugin("templating-maven-plugin:3.0.0", execution("filter-sources"), "org.codehaus.mojo"),
    }),
    "src/main/java-templates/Stamp.java": 'class Stamp { static final String NAME = "${project.artifactId}"; }',
    "src/main/java/About.java": "class About {\n String name = Stamp.NAME; }",
  },
};

describe.skipIf(lacks("Maven", maven))("a Maven build of many kinds", () => {
  let root, daemon, before;
  beforeAll(async () => {
    const files = Object.entries(modules).flatMap(([name, own]) =>
      Object.entries(own).map(([path, text]) => [`${name}/${path}`, text]),
    );
    const listed = Object.keys(modules).map((name) => `<module>${name}</module>`);
    root = project({
      ...Object.fromEntries(files),
      "pom.xml": pom("all", { rest: `<packaging>pom</packaging><modules>${listed.join("")}</modules>` }),
    });
    before = snapshot(root);
    daemon = await startDaemon(root);
  });
  afterAll(() => daemon.stop());

  /** The errors while a file holds other text. */
  async function linesWith(path, from, to) {
    const text = read(root, path);
    edit(root, path, from, to);
    return errorLines(daemon).finally(() => write(root, { [path]: text }));
  }

  test("builds, has no errors and is left untouched", async () => {
    const [errors] = await Promise.all([errorsOf(daemon), mvn(copyOf(root), "package", "-DskipTests")]);
    expect(errors).toEqual([]);
    expect(snapshot(root)).toEqual(before);
  });

  test.each([
    [
      "main code above its release",
      "levels/src/main/java/Old.java",
      "{}",
      "{ Object all = java.util.List.of(); }",
      ["Old.java:1"],
    ],
    [
      "the release of a profile that the JDK activates",
      "profiled/src/main/java/Eleven.java",
      "{}",
      "{ Object all = java.util.stream.Stream.of().toList(); }",
      ["Eleven.java:1"],
    ],
    [
      "a warning under -Werror",
      "strict/src/main/java/Inside.java",
      "used;",
      "used; java.util.Set raw;",
      ["Inside.java:1"],
    ],
    [
      "an excluded file that another needs",
      "strict/src/main/java/LeftButUsed.java",
      "{}",
      "{ Gone gone; }",
      ["LeftButUsed.java:1"],
    ],
    [
      "the users of a method, in a versioned root and another Java module",
      "versions/src/main/java/v/Words.java",
      "first",
      "last",
      ["Clock.java:2", "Open.java:2"],
    ],
    [
      "a module that is not required",
      "modular/src/main/java/module-info.java",
      "requires kinds.versions;",
      "",
      ["Open.java:2"],
    ],
    [
      "a package that the tests' own module cannot see",
      "blackbox/src/test/java/t/Outside.java",
      "box.Box",
      "inner.Inner",
      ["Outside.java:2"],
    ],
    [
      "tests while their main code is broken",
      "modular/src/main/java/m/Open.java",
      "String word",
      "int word",
      ["Open.java:2", "OpenTest.java:2"],
    ],
    [
      "a package that ModiTect's descriptor keeps in",
      "blackbox/src/test/java/t/Outside.java",
      "late.Late",
      "kept.Kept",
      ["Outside.java:2"],
    ],
    ["main code that uses a test jar", "versions/src/test/java/fake/Fake.java", "public ", "", ["One.java:1"]],
    [
      "what a sibling's processor no longer generates",
      "user/src/main/java/Two.java",
      "@tool.Named",
      "",
      ["Both.java:3"],
    ],
    [
      "an edit to that processor",
      "tool/src/main/java/tool/Namer.java",
      "static int",
      "static long",
      ["Both.java:2", "Both.java:3"],
    ],
    [
      "an edit to the resource that it reads",
      "user/src/main/resources/prefix.txt",
      "the",
      "a",
      ["Both.java:2", "Both.java:3"],
    ],
    [
      "an edit to a module that plugs into a processor",
      "naming/src/main/java/Naming.java",
      "got",
      "get",
      ["Copier.java:5"],
    ],
    [
      "an edit to a generator's input",
      "templated/src/main/java-templates/Stamp.java",
      "NAME",
      "TITLE",
      ["About.java:2"],
    ],
  ])("finds %s", async (_, path, from, to, lines) => {
    expect(await linesWith(path, from, to)).toEqual(lines);
    expect(await errorsOf(daemon)).toEqual([]);
  });

  test("no option of the build costs a reference", async () => {
    expect(await usesOf(daemon, "Words#first")).toEqual(["Open.java:2", "Clock.java:2"]);
    expect(await usesOf(daemon, "Old")).toEqual(["Pair.java:1"]);
    expect(await usesOf(daemon, "box.Box")).toEqual(["Outside.java:2"]);
    expect(await usesOf(daemon, "Fake")).toEqual(["One.java:1"]);
    expect(await usesOf(daemon, "theTwo")).toEqual(["Both.java:3"]);
    expect(await usesOf(daemon, "Stamp#NAME")).toEqual(["About.java:2"]);
    expect(await usesOf(daemon, "Copier.From#gotName")).toEqual([expect.stringMatching(/^CopierImpl.java/)]);
  });

  test("a processor's option is not called unknown after an edit that the processor does not see", async () => {
    edit(root, "mapped/src/main/java/Bystander.java", "one", "two");
    const { items } = await daemon.json("java_diagnostics", { severity: "warning" });
    expect(items.filter(({ path }) => path.startsWith("mapped/"))).toEqual([]);
  });

  test("a preview's new errors are javac's", async () => {
    const { newErrors } = await daemon.json("java_move", { symbol: "box.Box", to: "inner" });
    expect(newErrors.map(({ message }) => message).join()).toContain("package inner is not visible");
  });

  test("java_classpath shows the model, and the jar of a library's type", async () => {
    expect(await errorsOf(daemon)).toEqual([]);
    const { items } = await daemon.json("java_classpath", { module: "levels" });
    expect(items.map(({ name, level, entries }) => [name, level, entries])).toEqual([
      ["levels:main", 8, []],
      ["levels:test", 17, [{ sourceSet: "levels:main" }]],
    ]);
    expect(await daemon.text("java_classpath", { file: "user/src/main/java/One.java" })).toMatch(
      /^1 source set\nuser:main \(Java 17[^]*processors: tool:main, org.projectlombok:lombok:1.18.42/,
    );
    expect(await daemon.text("java_classpath", { symbol: "org.junit.Test" })).toMatch(
      /org.junit.Test comes from junit:junit:4.13.2 \(.*junit-4.13.2.jar\), seen by 1 source set\nmodular:test/,
    );
    expect((await daemon.failure("java_classpath", { module: "level" })).message).toContain("Did you mean levels?");
  });
});

test.skipIf(!isLong || lacks("a JDK 21", jdk(21)))(
  "with no Maven installed, commented options and preview features, a clash is still refused",
  async () => {
    const root = project({
      ".mvn/maven.config": "# The level of this build\n-Dlevel=21\n",
      ".mvn/jvm.config": "# What the compiler is given\n-Dflag=--enable-preview\n",
      "pom.xml": pom("preview", {
        properties: { "maven.compiler.release": "${level}" },
        compiler: compilerArgs("${flag}"),
      }),
      "src/main/java/Two.java":
        "class Two { int a; int b; void f(java.util.List<String> all) { all.forEach(_ -> a++); } }",
    });
    const daemon = await startDaemon(root, { env: { PATH: "", MAVEN_HOME: "", M2_HOME: "", JAVA_HOME: jdk(21) } });
    try {
      expect(await errorsOf(daemon)).toEqual([]);
      expect((await daemon.json("java_status")).notes).toEqual([expect.stringContaining("jdtls's Maven 3.9")]);
      expect(await usesOf(daemon, "Two#a")).toEqual(["Two.java:1"]);
      expect((await daemon.failure("java_rename", { symbol: "Two#a", newName: "b", apply: true })).type).toBe(
        "would_break_build",
      );
    } finally {
      await daemon.stop();
    }
  },
);
