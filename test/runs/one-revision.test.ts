import { afterAll, beforeAll, expect, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { edit, project, write } from "../support/files.js";

const root = project({
  "src/a/version.txt": "v1",
  "src/a/Main.java": `package a;
public class Main {
  public static void main(String[] args) throws Exception {
    String resource = new java.util.Scanner(Main.class.getResourceAsStream("version.txt")).next();
    System.out.print("class v1, resource " + resource);
  }
}`,
});
let daemon;
beforeAll(async () => {
  const env = { NODE_OPTIONS: `--import=${new URL("edit-before-copy.mjs", import.meta.url)}` };
  daemon = await startDaemon(root, { env });
});
afterAll(() => daemon.stop());

function moveOn(from, to) {
  for (const path of ["src/a/version.txt", "src/a/Main.java"]) edit(root, path, from, to);
}

test("an edit between the compile and the listing of the files reaches the classes too", async () => {
  write(root, { ".edits/listing": "1" });
  expect((await daemon.json("java_run")).output).toBe("class v2, resource v2");
});

test("so does an edit while the files are copied", async () => {
  moveOn("v2", "v3");
  write(root, { ".edits/copying": "2" });
  expect((await daemon.json("java_run")).output).toBe("class v5, resource v5");
});

test("nothing runs while the files keep changing, and the next run has their last version", async () => {
  moveOn("v5", "v6");
  write(root, { ".edits/copying": "5" });
  expect(await daemon.failure("java_run")).toMatchObject({
    type: "busy",
    message: "Nothing ran, since sources or resources kept changing while they were copied. Run it again.",
  });
  expect((await daemon.json("java_run")).output).toBe("class v11, resource v11");
});
