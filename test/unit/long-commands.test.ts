import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installedJdks, javacOf, javaOf } from "../../dist/base/jdks.js";
import { argumentFile, classPathOptions } from "../../dist/run/jvm/long-commands.js";
import { project } from "../support/files.js";

test("an argument file is in the JVM's code page, with each byte escaped that the launcher would misread", () => {
  expect(argumentFile(["C:\\Users\\Jörg", 'a "b"\n'], "Cp1252").toString("latin1")).toBe(
    '"C:\\\\Users\\\\Jörg"\n"a \\"b\\"\\n"',
  );
  // The second byte of this letter is that of a backslash.
  expect([...argumentFile(["表"], "MS932")]).toEqual([0x22, 0x95, 0x5c, 0x5c, 0x22]);
});

test("Java 8 gets a class path that fits no command line through a jar", async () => {
  const installed = installedJdks();
  const jdk = { ...(installed.find(({ major }) => major === 8) ?? installed[0]), major: 8 };
  const root = project({
    "my classes/A.java": 'class A { public static void main(String[] a) { System.out.print("ran"); } }',
  });
  execFileSync(javacOf(jdk.home), [join(root, "my classes/A.java")]);
  const entries = [
    ...Array.from({ length: 3000 }, (_, index) => join(root, `library-${index}.jar`)),
    join(root, "my classes"),
  ];
  const options = await classPathOptions(jdk, entries, root);
  expect(options.join(" ").length).toBeLessThan(1000);
  expect(execFileSync(javaOf(jdk.home), [...options, "A"], { encoding: "utf8" })).toBe("ran");
});
