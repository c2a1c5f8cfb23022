// Compares the outcome of each test in a run of java_test with that in the build's XML reports.
// Tests are paired by class and method. The tools name dynamic tests, scenarios and tests with a display name in
// different ways, so those are compared by how many of a class passed, failed and were skipped.
import { groupBy } from "../../dist/base/collections.js";
import { buildOutcomes } from "./build-tool.js";
import { runAllTests, topLevelClass, withDaemon } from "./product.js";

function methodOf({ className, name }) {
  return `${topLevelClass(className)}#${/^[\w$]*/.exec(name)[0]}`;
}

/** A report may give a simple name or a feature's title in place of a class. Such a test gets the class that we give it. */
function withOurClasses(theirs, ours) {
  const known = new Set(ours.map(({ className }) => topLevelClass(className)));
  return theirs.map((test) => {
    if (known.has(topLevelClass(test.className)) || /^[\w$]+(\.[\w$]+)+$/.test(test.className)) return test;
    const title = test.name.split(" - ").at(-1);
    const same =
      ours.find(({ className }) => className.endsWith(`.${test.className}`)) ??
      ours.find(({ label, name }) => title !== "" && (label ?? name).endsWith(title));
    return same ? { ...test, className: same.className } : test;
  });
}

/**
 * `differences` are the groups of tests whose sizes differ. `listings` are those in a class of which neither side ran a test:
 * a tool may list a skipped class once, once for each method, or not at all.
 */
export function compareOutcomes(results, reported) {
  const reportedNames = new Set(reported.map(({ className }) => className.replace(/.*\./, "")));
  const ours = results.map((each) => {
    // ArchUnit's rules are reported under the class that includes them, and a suite's tests under their own class.
    const className = each.runIn && reportedNames.has(each.runIn.replace(/.*\./, "")) ? each.runIn : each.className;
    return { ...each, className, name: each.symbol.replace(/^[^#]*#?/, "") };
  });
  const theirs = withOurClasses(reported, ours);
  const theirMethods = new Set(theirs.map(methodOf));
  const shared = new Set(ours.map(methodOf).filter((method) => theirMethods.has(method)));
  const keyOf = (test) =>
    `${shared.has(methodOf(test)) ? methodOf(test) : topLevelClass(test.className)} ${test.outcome}`;
  const ran = new Set(
    [...ours, ...theirs].filter(({ outcome }) => outcome !== "skipped").map((test) => test.className),
  );
  const [ourGroups, theirGroups] = [groupBy(ours, keyOf), groupBy(theirs, keyOf)];
  const [differences, listings] = [[], []];
  for (const key of new Set([...ourGroups.keys(), ...theirGroups.keys()])) {
    const [mine, other] = [ourGroups.get(key) ?? [], theirGroups.get(key) ?? []];
    if (mine.length === other.length) continue;
    const isSkippedClass = [...mine, ...other].every(({ className }) => !ran.has(className));
    (isSkippedClass ? listings : differences).push(`${key}: ours ${mine.length}, the build's ${other.length}`);
  }
  return { differences, listings, byCount: theirs.filter((test) => !shared.has(methodOf(test))).length };
}

export async function outcomes(corpus, checkout) {
  const { tests } = await buildOutcomes(corpus, checkout);
  const run = await withDaemon(checkout, runAllTests);
  const { differences, listings, byCount } = compareOutcomes(run.results, tests);
  for (const line of differences) console.error(`  DIFFERS ${line}`);
  for (const line of listings) console.error(`  a skipped class, listed differently: ${line}`);
  for (const line of run.warnings ?? []) console.error(`  warning: ${line}`);
  const total = (outcome) => {
    const [mine, other] = [run.results, tests].map((all) => all.filter((test) => test.outcome === outcome).length);
    return mine === other ? mine : `${mine} (the build: ${other})`;
  };
  return {
    cells: {
      "Ran by": run.ranByReason ? `${run.ranBy}: ${run.ranByReason}` : run.ranBy,
      Passed: total("passed"),
      Failed: total("failed"),
      Skipped: total("skipped"),
      "Compared by count": byCount,
      Differences: differences.length,
    },
    isDirect: run.ranBy === "direct",
    isWrong: differences.length > 0,
  };
}

export function outcomesSummary(rows) {
  const [same, direct] = [rows.filter(({ isWrong }) => !isWrong), rows.filter(({ isDirect }) => isDirect)];
  return `${same.length} of ${rows.length} projects have the build's outcomes, and ${direct.length} ran directly.`;
}
