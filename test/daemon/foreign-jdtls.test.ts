import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { unpack } from "../../src/jdtls/install.js";
import { vendoredArchive } from "../../src/jdtls/pin.js";
import { places, startDaemon, symbols } from "../support/daemon.js";
import { project, scratch } from "../support/files.js";

test("a jdtls that cannot take our bundle still answers, and says what is lost", async () => {
  const home = join(scratch("foreign"), "jdtls");
  await unpack(vendoredArchive, home);
  // jdtls does not load this jar, and our bundle cannot be compiled against it.
  writeFileSync(join(home, "plugins", "org.eclipse.core.other_1.jar"), "no archive");
  const root = project({
    "src/A.java": "interface A { void f(); }\n",
    "src/B.java": "class B implements A {\n  public void f() {}\n  void g(A a) { a.f(); }\n}\n",
  });
  const daemon = await startDaemon(root, { env: { JDTLS_HOME: home } });
  onTestFinished(() => daemon.stop());

  const uses = await daemon.json("java_references", { symbol: "A#f" });
  expect(places(uses)).toEqual(["src/B.java:3"]);
  expect(uses.warnings.join()).toMatch(/Our bundle does not run in this jdtls.*java_search/);
  expect(symbols(await daemon.json("java_implementation", { symbol: "A#f" }))).toEqual(["B#f()"]);
  expect(await daemon.text("java_type_hierarchy", { symbol: "A", direction: "subtypes" })).toContain("src/B.java");
  const renamed = await daemon.json("java_rename", { symbol: "A#f", newName: "run" });
  expect(renamed.files).toEqual(["src/A.java", "src/B.java"]);
  expect(renamed.warnings.join()).toContain("not checked for a change of meaning");
});
