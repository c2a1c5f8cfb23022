import { expect, onTestFinished, test } from "vitest";
import { startDaemon, symbols } from "../support/daemon.js";
import { project } from "../support/files.js";
import { junitJars } from "../support/shop.js";

test("where code does not compile, a class that only extends the JDK is not taken for a test", async () => {
  const daemon = await startDaemon(
    project({
      ...(await junitJars()),
      "src/a/Sum.java": "package a;\npublic class Sum { public static int of() { return 1; } Gone gone; }\n",
      "src/a/Job.java": "package a;\npublic class Job implements Runnable { public void run() { Sum.of(); } }\n",
      "src/a/Old.java":
        "package a;\npublic class Old extends junit.framework.TestCase { public void testOf() { Sum.of(); } }\n",
    }),
  );
  onTestFinished(() => daemon.stop());
  expect(symbols(await daemon.json("java_affected_tests", { symbol: "Sum#of" }))).toEqual(["a.Old"]);
});
