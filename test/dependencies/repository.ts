// A Maven repository in a folder, with a few small libraries in versions that break their users in different ways.
import AdmZip from "adm-zip";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { javaFiles, project, scratch, write } from "../support/files.js";
import { jdkTool } from "../support/javac.js";

const text = (members) => `package core;\npublic class Text {\n${Object.values(members).join("\n")}\n}\n`;

const first = {
  trim: "/** @deprecated Use {@link Strings#strip(String)} instead. */ @Deprecated public static String trim(String s) { return s.trim(); }",
  pad: 'public static String pad(String s) { return s + " "; }',
  size: "public static int size(String s) { return s.length(); }",
  inner: "public static int inner() { return 1; }",
  rare: "public static int rare() { return 1; }",
};

const core = (members = {}, files = {}) => ({
  "core/Text.java": text({ ...first, ...members }),
  "core/Strings.java":
    "package core; public class Strings { public static String strip(String s) { return s.trim(); } }",
  "core/Listener.java": "package core; public class Listener { public void onStart() {} }",
  "core/Box.java": "package core; public class Box { public static int zero() { return 0; } }",
  ...files,
});

const libraries = [
  { name: "core", versions: ["0.9", "1.0", "1.0.1"], files: core() },
  { name: "core", versions: ["1.1"], files: core({ pad: 'public static String pad(String s) { return " " + s; }' }) },
  {
    name: "core",
    versions: ["2.0"],
    needs: "twin:1.0",
    files: core(
      {
        trim: "",
        size: "public static long size(String s) { return s.length(); }",
        pad: `/** @deprecated It will go. Prefer {@link String#concat}. */ @Deprecated ${first.pad}`,
      },
      {
        "core/Box.java": undefined,
        "core/boxes/Box.java": "package core.boxes; public class Box { public static int zero() { return 0; } }",
      },
    ),
  },
  {
    name: "core",
    versions: ["3.0"],
    level: 17,
    files: core({ inner: "", rare: "" }, { "core/Listener.java": "package core; public class Listener {}" }),
  },
  {
    name: "client",
    versions: ["1.0"],
    needs: "core:0.9",
    files: {
      "client/Client.java":
        "package client; public class Client { public int send() { return core.Text.inner(); } public int idle() { return core.Text.rare(); } }",
    },
  },
  { name: "twin", versions: ["1.0"], files: { "twin/Twin.java": "package twin; public class Twin {}" } },
  { name: "shaded", versions: ["1.0"], files: { "client/Client.java": "package client; public class Client {}" } },
];

export function dependency(group, name, version, more = "") {
  const versioned = version ? `<version>${version}</version>` : "";
  return `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId>${versioned}${more}</dependency>`;
}

/** The group is new each time, since Maven keeps what it has once downloaded. `remove` takes it out of Maven's cache. */
export function publish() {
  const [folder, group] = [scratch("repository"), `java-lsp-mcp-test-${randomUUID().slice(0, 8)}`];
  const pom = (name, version, body) =>
    `<project><modelVersion>4.0.0</modelVersion><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>${body}</project>`;
  const put = (name, version, suffix, content) =>
    write(folder, { [`${group}/${name}/${version}/${name}-${version}${suffix}`]: content });
  const zipOf = (root) => {
    const zip = new AdmZip();
    zip.addLocalFolder(root);
    return zip.toBuffer();
  };
  let firstClasses;
  for (const { name, versions, files, needs, level = 8 } of libraries) {
    const sources = project(Object.fromEntries(Object.entries(files).filter(([, content]) => content)));
    const classes = scratch("classes");
    const options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "--release", String(level), "-d", classes];
    const classPath = name === "core" ? [] : ["-cp", firstClasses];
    execFileSync(jdkTool("javac"), [...options, ...classPath, ...javaFiles(sources)], { cwd: sources, stdio: "pipe" });
    firstClasses ??= classes;
    for (const version of versions) {
      const body = needs ? `<dependencies>${dependency(group, ...needs.split(":"))}</dependencies>` : "";
      put(name, version, ".pom", pom(name, version, body));
      put(name, version, ".jar", zipOf(classes));
      put(name, version, "-sources.jar", zipOf(sources));
    }
  }
  const listed = ["0.9", "1.0", "1.0.1", "1.1", "2.0", "3.0"].map((each) => `<version>${each}</version>`).join("");
  write(folder, {
    [`${group}/core/maven-metadata.xml`]: `<metadata><versioning><versions>${listed}</versions></versioning></metadata>`,
  });
  const remove = () => rmSync(join(homedir(), ".m2/repository", group), { recursive: true, force: true });
  return { group, url: pathToFileURL(folder).href, remove };
}

export const sources = {
  "src/main/java/app/App.java": `package app;

import core.Box;
import core.Text;

public class App {
  String name(String given) {
    return Text.trim(given);
  }

  int width(String given) {
    int width = Text.size(given);
    return width + Box.zero();
  }

  String cell(String given) {
    return Text.pad(given);
  }

  int send() {
    return new client.Client().send();
  }
}
`,
  "src/main/java/app/Starter.java":
    "package app;\n\nclass Starter extends core.Listener {\n  public void onStart() {}\n}\n",
  "src/test/java/app/AppTest.java": `package app;

public class AppTest {
  @org.junit.Test public void pads() { org.junit.Assert.assertEquals("a ", new App().cell("a")); }
  @org.junit.Test public void trims() { org.junit.Assert.assertEquals("a", new App().name(" a")); }
}
`,
};
