import { expect, onTestFinished, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { project } from "../support/files.js";
import { isLong } from "../support/long.js";
import { tryPrograms } from "../support/programs.js";
import { allTexts, helpers } from "../unit/meaning/cases.js";
import { record } from "../unit/meaning/record.js";
import { load } from "../unit/meaning/recording.js";

test("seeded refactorings of programs that print their order of evaluation change nothing unsaid", async () => {
  const daemon = await startDaemon(project({ "src/made/Main.java": "package made;\nclass Main {}\n" }));
  onTestFinished(() => daemon.stop());
  const results = (await tryPrograms(daemon, isLong ? [1, 2, 3, 4, 5] : [1], 20)).filter(({ promises }) => promises);
  const changes = (isWanted) => results.filter(isWanted).map(({ seed, args }) => ({ seed, ...args }));
  expect(changes(({ outcome, printsSame }) => outcome === "applied" && !printsSame)).toEqual([]);
  expect(changes(({ isUndone }) => !isUndone)).toEqual([]);
  const valid = changes(({ outcome, printsSame }) => outcome !== "declined" && printsSame);
  expect(valid.length).toBeGreaterThan(results.length / 2);
  expect(changes(({ outcome }) => outcome === "applied").length).toBeGreaterThanOrEqual(0.9 * valid.length);
});

test.runIf(isLong)("the recorded trees are the ones that the bundle sends", async () => {
  const recorded = load();
  // The JDK's classes differ from one version to the next, and so do the bindings.
  const shapeOf = ({ trees }) =>
    JSON.stringify(trees, ["kind", "role", "start", "end", "text", "constant", "type", "parts"]);
  for (const [text, answer] of await record([helpers, ...allTexts]))
    expect(shapeOf(answer)).toBe(shapeOf(recorded(text)));
});
