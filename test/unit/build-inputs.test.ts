import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { borrowedJdkFaults } from "../../dist/build/project/faults.js";
import { readsIn } from "../../dist/build/reads.js";
import { seal, unseal } from "../../dist/build/sealed.js";
import { plainWords, quotedWords } from "../../dist/build/invocation/tool-command.js";
import { differingVariables } from "../../dist/build/variables.js";
import { Mirror } from "../../dist/files/mirror.js";
import { Sync } from "../../dist/files/sync.js";
import { commitAll, project, read, scratch, write } from "../support/files.js";

const logOf = (...entries) => entries.map((entry) => `${entry}\0`).join("");

async function mirrored(root) {
  const mirror = new Mirror(scratch("mirror"), root);
  const sync = new Sync(root, mirror, []);
  await sync.open();
  return { mirror, sync, paths: () => [...mirror.files.keys()].sort() };
}

test("options are split as the tools' scripts split them", () => {
  expect(plainWords(" -Da=x|*.y\n-Db=C:\\z;$HOME ")).toEqual(["-Da=x|*.y", "-Db=C:\\z;$HOME"]);
  expect(quotedWords('-Da="x y" \'-Db="\' -Dc=C:\\z')).toEqual(["-Da=x y", '-Db="', "-Dc=C:\\z"]);
  expect(quotedWords("-Da=x\\ y -Db='\\' $HOME", true)).toEqual(["-Da=x y", "-Db=\\", "$HOME"]);
});

test("what a tool wrote before it looked is no input, but what it read first is", () => {
  const log = logOf(
    ...["started ", "read /p/counter", "write /p/counter", "create /p/out", "read /p/out/made", "probe /p/./flag"],
    ...["read /jdk/lib/modules", "list /p/specs", "variable DB", "toolVariable TERM", "toolVariable PATH"],
    "spawn uname",
  );
  expect(readsIn(log, [resolve("/jdk")])).toMatchObject({
    files: [resolve("/p/counter")],
    probed: [resolve("/p/flag")],
    listed: [resolve("/p/specs")],
    variables: ["DB"],
    programs: [],
  });
  expect(readsIn(log + logOf("spawn protoc"), []).programs).toEqual(["protoc"]);
});

test("a recording is void if no JVM started it, or one failed to", () => {
  expect([readsIn("", []), readsIn(logOf("started ", "failed too new"), [])]).toEqual([undefined, undefined]);
});

test("variables differ by value and by being set, but those of the shell never do", () => {
  const one = { A: "1", B: "", P_x: "1", PWD: "/a", OTHER: "1" };
  const other = { A: "1", P_y: "1", PWD: "/b", OTHER: "2" };
  expect(differingVariables(["A", "B", "UNSET", "P_*"], one, other)).toEqual(["B", "P_x", "P_y"]);
  expect(differingVariables(["*"], one, other)).toEqual(["B", "OTHER", "P_x", "P_y"]);
});

test("a sealed text holds no value, and opens only under the same values", () => {
  const env = { DB: 'pa"ss\\word', OPTS: "-Xmx1g -Dtoken=hunter2", ONE: "1" };
  const json = JSON.stringify({ [`jar-${env.DB}`]: ["-Atoken=hunter2", 1, 10] });
  const sealed = seal(json, ["DB", "OPTS", "ONE", "UNSET"], env);
  expect(sealed.text).not.toMatch(/word|hunter/);
  expect(unseal(sealed, { ...env, OTHER: "x" })).toBe(json);
  expect(unseal(sealed, { ...env, DB: "other" })).toBeUndefined();
  expect(unseal(sealed, { ...env, UNSET: "" })).toBeUndefined();
});

test("the mirror takes what a build tool looks at, and nothing beside it", async () => {
  const folder = project({
    "root/pom.xml": "<project/>",
    "root/.gitignore": "data/\n",
    "root/data/used.txt": "",
    "root/data/unused.txt": "",
    "root/.specs/deep/a.yml": "",
    "root/logo.png": "",
    "shared.properties": "",
    "unused.properties": "",
  });
  const root = join(folder, "root");
  commitAll(root);
  const { sync, paths } = await mirrored(root);
  const looked = ["../later.properties", "../shared.properties", "data/used.txt", "logo.png"];
  await sync.want(".", { paths: looked, listed: [".specs"] }, "only");
  const usual = [".gitignore", "pom.xml"];
  expect(paths()).toEqual([...usual, ...looked.slice(1), ".specs/deep/a.yml"].sort());
  write(folder, { "later.properties": "", "shared.properties": null });
  expect(sync.isBehind(performance.now())).toBe(true);
  await sync.apply();
  expect(paths().filter((path) => path.startsWith("../"))).toEqual(["../later.properties"]);
  await sync.wantOnly([]);
  expect(paths()).toEqual(usual);
});

test("an empty folder that a build tool looks for comes and goes", async () => {
  const root = project({ "pom.xml": "<project/>" });
  const { mirror, sync } = await mirrored(root);
  await sync.want(".", { paths: ["flag"], listed: [] }, "only");
  for (const change of [mkdirSync, rmdirSync]) {
    change(join(root, "flag"));
    expect(sync.isBehind(performance.now())).toBe(true);
    await sync.apply();
    expect(existsSync(mirror.absolute("flag"))).toBe(change === mkdirSync);
  }
});

test("a staged change stays in the mirror while the build is read", async () => {
  const { mirror, sync } = await mirrored(project({ "A.java": "old" }));
  sync.stage("A.java");
  mirror.put("A.java", Buffer.from("staged"));
  await sync.applyAroundStaged();
  expect(read(mirror.root, "A.java")).toBe("staged");
  expect(sync.isBehind(performance.now())).toBe(true);
  await sync.apply();
  expect(read(mirror.root, "A.java")).toBe("old");
});

test("a JDK that the build would not get is reported once for all modules", () => {
  const set = (module, insteadOf) => ({ module, insteadOf, level: 21, jdk: { major: 21 }, compiler: "javac" });
  const old = { major: 17, isToolchain: false };
  expect(borrowedJdkFaults([set("a", old), set("b", old), set("c", undefined)])).toEqual([
    {
      code: "borrowed_jdk",
      message: expect.stringMatching(/build fails.* a(,| and) b with Java 17.*Java 21 stands in/),
    },
  ]);
});
