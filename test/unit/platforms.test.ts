// What Windows and macOS do differently, as far as another system can stand in for them.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { chooseJdks, jdkAt } from "../../src/base/jdks.js";
import { programsOnPath } from "../../src/base/processes.js";
import { posixShell, powerShell } from "../../src/base/shell.js";
import { inverse, Overtaken, perform, withFolders } from "../../src/session/changes/transition.js";
import { project, read, snapshot } from "../support/files.js";
import { noPosixShell, onWindows } from "../support/platform.js";

const system = vi.hoisted(() => ({ blindBelow: undefined, beforeStep: undefined }));

/** Below `blindBelow`, a name is found in any case and keeps the case that it was made with. */
vi.mock("node:fs", async (original) => {
  const real = await original();
  const found = (path) => {
    if (!system.blindBelow || !String(path).startsWith(`${system.blindBelow}/`)) return path;
    const [, folder, name] = /^(.*)\/(.*)$/.exec(path);
    const parent = found(folder);
    const names = real.existsSync(parent) ? real.readdirSync(parent) : [];
    return `${parent}/${names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name}`;
  };
  const blind =
    (call) =>
    (path, ...rest) =>
      call(found(path), ...rest);
  const names =
    "statSync readFileSync readdirSync mkdirSync chmodSync chownSync rmdirSync openSync writeFileSync".split(" ");
  return {
    ...real,
    ...Object.fromEntries(names.map((name) => [name, blind(real[name])])),
    realpathSync: Object.assign(blind(real.realpathSync), { native: blind(real.realpathSync.native) }),
    rmSync: (path, options) => (system.beforeStep?.(), real.rmSync(found(path), options)),
    renameSync: (from, to) => (system.beforeStep?.(), real.renameSync(found(from), to.replace(/^.*(?=\/)/, found))),
  };
});

beforeEach(() => void Object.assign(system, { blindBelow: undefined, beforeStep: undefined }));

const change = (path, before, after) => ({
  path,
  before: before && Buffer.from(before),
  after: after && Buffer.from(after),
});

describe("a file that is in use", () => {
  const refuse = (codes, meanwhile = () => undefined) => {
    system.beforeStep = () => {
      const code = codes.shift();
      if (code) throw (meanwhile(), Object.assign(new Error(code), { code }));
    };
  };

  test("is replaced or deleted once it is free", () => {
    const root = project({ "A.java": "a", "B.java": "b" });
    refuse(["EBUSY", "EPERM", undefined, "EPERM"]);
    perform(root, withFolders(root, [change("A.java", "a", "new"), change("B.java", "b", null)], []));
    expect([fs.readdirSync(root), read(root, "A.java")]).toEqual([["A.java"], "new"]);
  });

  test("keeps what its user wrote meanwhile", () => {
    const root = project({ "A.java": "a" });
    refuse(["EBUSY"], () => fs.writeFileSync(join(root, "A.java"), "mine"));
    expect(() => perform(root, withFolders(root, [change("A.java", "a", "new")], []))).toThrow(Overtaken);
    expect(read(root, "A.java")).toBe("mine");
  });
});

describe.skipIf(onWindows("its own file system is blind to case, and the stand-in needs one that is not"))(
  "a file system that is blind to case",
  () => {
    const moves = [
      ...[change("src/Acme/A.java", "A", null), change("src/Acme/sub/B.java", "B", null)],
      ...[change("src/acme/A.java", null, "a"), change("src/acme/sub/B.java", null, "b")],
    ];

    test("takes a package's new case, and the old one back", () => {
      const root = (system.blindBelow = project({ "src/Acme/A.java": "A", "src/Acme/sub/B.java": "B" }));
      const before = snapshot(root);
      const transition = withFolders(root, moves, ["src"]);
      perform(root, transition);
      expect(Object.keys(snapshot(root))).toEqual([
        "src",
        "src/acme",
        "src/acme/A.java",
        "src/acme/sub",
        "src/acme/sub/B.java",
      ]);
      expect(read(root, "src/acme/A.java")).toBe("a");
      perform(root, inverse(transition));
      expect(Object.keys(snapshot(root))).toEqual(Object.keys(before));
      expect(read(root, "src/Acme/sub/B.java")).toBe("B");
    });

    test("refuses two packages that differ only in case", () => {
      const root = (system.blindBelow = project({
        "src/Acme/A.java": "A",
        "src/Acme/sub/B.java": "B",
        "src/Acme/C.java": "C",
      }));
      expect(() => withFolders(root, moves, ["src"])).toThrow("cannot tell src/acme from the folder that holds C.java");
    });
  },
);

test.skipIf(onWindows(noPosixShell))("behind macOS's stub, the usual JDK is the one that java_home names", () => {
  const jdk = (name, version) => ({
    [`${name}/Contents/Home/bin/java`]: "",
    [`${name}/Contents/Home/release`]: `JAVA_VERSION="${version}"`,
  });
  const shelf = project({ ...jdk("a-11.jdk", 11), ...jdk("b-21.jdk", 21), ...jdk("c-25.jdk", 25) });
  const usr = project({ "bin/java": "", "libexec/java_home": `#!/bin/sh\necho '${shelf}/b-21.jdk/Contents/Home'\n` });
  fs.chmodSync(join(usr, "libexec/java_home"), 0o755);
  const { usual, server } = chooseJdks({ JDTLS_JAVA_HOME: join(shelf, "c-25.jdk") }, { PATH: join(usr, "bin") }, [
    shelf,
  ]);
  expect([usual.major, server.major]).toEqual([21, 25]);
});

test.skipIf(onWindows(noPosixShell))("a JDK without a release file is asked for its version", () => {
  const home = project({
    "bin/java": `#!/bin/sh\necho 'openjdk full version "11.0.30+7"' >&2\n`,
    "lib/modules": "",
    "lib/jrt-fs.jar": "",
  });
  fs.chmodSync(join(home, "bin/java"), 0o755);
  expect(jdkAt(home)).toEqual({ home, major: 11 });
});

describe("printed commands", () => {
  const words = [
    "-Dtest=a.B,a.B$*",
    "--",
    "it's ’$HOME’ `x` ü",
    "C:\\Program Files\\x",
    "1kb",
    "0x10",
    "@a",
    "a;b",
    "-pl",
    ":m:test",
  ];

  test("PowerShell gets quotes wherever it would read a word otherwise", () => {
    expect(powerShell.line(["C:\\Program Files\\node.exe", "test", "-am", "-Da.b=c", "--", "it's"])).toBe(
      "& 'C:\\Program Files\\node.exe' test -am '-Da.b=c' '--' 'it''s'",
    );
  });

  for (const [program, shell] of [
    ["sh", posixShell],
    ["pwsh", powerShell],
  ]) {
    test.runIf(programsOnPath(program).length > 0)(`${program} passes each word as it is, in the named folder`, () => {
      const folder = "a [b] $c";
      const root = project({
        [`${folder}/echo.cjs`]: "console.log(JSON.stringify(process.argv.slice(2)))",
        [`${folder}/t'n`]: "x",
      });
      const line = `${shell.line([process.execPath, "echo.cjs", ...words])} "${shell.variable("V")} ${shell.contentOf("t'n")}"`;
      const script = `${shell.setVariable("V", "v")}; ${shell.inFolder(folder, line)}`;
      expect(JSON.parse(execFileSync(program, ["-c", script], { cwd: root, encoding: "utf8" }))).toEqual([
        ...words,
        "v x",
      ]);
    });
  }
});
