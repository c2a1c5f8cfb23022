import { expect, onTestFinished, test } from "vitest";
import { startDaemon } from "../support/daemon.js";
import { project } from "../support/files.js";
import { tryPrograms } from "../support/programs.js";

test("seeded refactorings of programs that print their order of evaluation change nothing unsaid", async () => {
  const daemon = await startDaemon(project({ "src/Main.java": "class Main {}\n" }));
  onTestFinished(() => daemon.stop());
  const results = await tryPrograms(daemon, [...Array(15).keys()]);
  const rounds = (isWanted) => results.filter(isWanted).map(({ round }) => round);
  expect(rounds(({ outcome, printsSame }) => outcome === "applied" && !printsSame)).toEqual([]);
  expect(rounds(({ isUndone }) => !isUndone)).toEqual([]);
  expect(rounds(({ outcome }) => outcome === "held")).toEqual([7]);
  expect(rounds(({ outcome }) => outcome === "declined")).toEqual([6]);
});
