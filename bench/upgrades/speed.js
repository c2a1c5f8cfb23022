// The time of an upgrade's preview, against editing the pom and building.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { startDaemon } from "../../test/support/daemon.js";
import { copyOf, edit, read, write } from "../../test/support/files.js";
import { mavenCorpus } from "../corpus.js";
import { timed } from "../measure.js";

/** Each round takes another version, since a preview that is repeated needs no import. */
const versions = ["31.0.1-jre", "31.1-jre", "32.0.1-jre", "32.1.3-jre", "33.0.0-jre", "33.2.1-jre", "33.4.0-jre"];
const users = 20;

/** commons-lang3 with further classes that use Guava 20, each in a way that the later versions break. */
function corpus() {
  const root = mavenCorpus();
  const guava = "<groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>20.0</version>";
  edit(root, "pom.xml", "<build>", `<dependencies><dependency>${guava}</dependency></dependencies><build>`);
  const user = (n) => `package users;
import com.google.common.collect.ImmutableList;
class User${n} {
  Object names = ImmutableList.of("a", "b").reverse();
  public String toString() { return com.google.common.base.Objects.toStringHelper(this).toString(); }
}\n`;
  for (let n = 0; n < users; n++) write(root, { [`src/main/java/users/User${n}.java`]: user(n) });
  return root;
}

export async function upgrades(results, rounds) {
  const row = results.declare("Preview of an upgrade", { unit: "ms", other: "edit, clean, mvn -o compile", target: 2 });
  const root = corpus();
  const [pom, built] = [read(root, "pom.xml"), copyOf(root)];
  const build = (version, ...args) => {
    write(built, { "pom.xml": pom.replace("20.0", version) });
    // With the old classes in place, Maven compiles nothing and reports success.
    rmSync(join(built, "target"), { recursive: true, force: true });
    return spawnSync("mvn", ["-q", ...args], { cwd: built }).status;
  };
  const tried = versions.slice(0, rounds + 1);
  // Storing bindings in the background would slow down whichever side is being timed.
  const daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_STORE_BINDINGS: "false" } });
  try {
    assert.equal((await daemon.json("java_diagnostics")).totalItems, 0);
    for (const [round, to] of tried.entries()) {
      // This downloads the jars.
      assert.equal(build(to, "compile", "-Dmaven.main.skip"), 0);
      const preview = await timed(() => daemon.json("java_upgrade", { library: "guava", to }));
      assert.equal(preview.value.newErrors.length, users);
      // The first preview of an installation also compiles our programs, and downloads japicmp and the sources.
      if (round === 0) continue;
      const maven = await timed(() => build(to, "-o", "compile"));
      assert.equal(maven.value, 1);
      row.ours.push(preview.ms);
      row.theirs.push(maven.ms);
    }
  } finally {
    await daemon.stop();
  }
}
