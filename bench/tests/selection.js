// Checks that java_affected_tests lists every class that a stored edit is known to break.
// One daemon is asked about each edit twice: before it has run any test, and after one full run has left records.
// It never runs an edited program, so it cannot know a class from having seen it fail.
import { median } from "../measure.js";
import { breakingEdits } from "./breaking-edits.js";
import { applyEdit } from "./mutations.js";
import { runAllTests, withDaemon } from "./product.js";

async function affectedTests(daemon) {
  let answer;
  do answer = await daemon.ask("java_affected_tests", { limit: 1000 });
  while (answer.error?.type === "initializing");
  if (answer.error) throw new Error(`${answer.error.type}: ${answer.error.message}`);
  return answer;
}

/** For each edit, the share of the test classes that was chosen, and how many edits had a failing class left out. */
async function select(daemon, edits, basis) {
  const result = { shares: [], missed: 0, classes: 0 };
  for (const edit of edits) {
    const revert = applyEdit(daemon.root, edit);
    const { items, totalItems, totalTests } = await affectedTests(daemon);
    revert();
    const leftOut = edit.failing.filter((name) => !items.some(({ symbol }) => symbol === name));
    if (leftOut.length > 0) result.missed++;
    result.shares.push(totalItems / totalTests);
    result.classes = totalTests;
    const miss = leftOut.length > 0 ? `, MISSED ${leftOut.join(" ")}` : "";
    console.error(
      `  ${basis}: ${totalItems} of ${totalTests} chosen, ${edit.failing.length} fail${miss}: ${edit.title}`,
    );
  }
  return result;
}

function medianPercent(shares) {
  return `${Math.round(median(shares) * 100)}%`;
}

export async function selection(corpus, checkout) {
  const edits = breakingEdits(corpus, checkout);
  return withDaemon(checkout, async (daemon) => {
    const without = await select(daemon, edits, "without records");
    const { warnings = [] } = await runAllTests(daemon);
    for (const line of warnings) console.error(`  warning: ${line}`);
    const recorded = await select(daemon, edits, "with records");
    return {
      cells: {
        "Test classes": recorded.classes,
        "Edits that broke a test": edits.length,
        "Of resources": edits.filter(({ path }) => !path.endsWith(".java")).length,
        "Missed, with records": recorded.missed,
        "Median selection": medianPercent(recorded.shares),
        "Missed, without records": without.missed,
        "Median selection without": medianPercent(without.shares),
      },
      shares: recorded.shares,
      isWrong: recorded.missed + without.missed > 0,
    };
  });
}

export function selectionSummary(rows) {
  const shares = rows.flatMap((row) => row.shares ?? []);
  return shares.length > 0 ? `Over all ${shares.length} edits, the median selection is ${medianPercent(shares)}.` : "";
}
