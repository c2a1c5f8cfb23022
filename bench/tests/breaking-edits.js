// Finds seeded edits that break a test. After each edit all tests run, and the classes that then fail are stored with it.
// The result depends only on the checkout's commit, so it is found once. A search that was interrupted goes on where it was.
import { seeded } from "../../test/support/random.js";
import { store } from "../verdicts/store.js";
import { applyEdit, mutations } from "./mutations.js";
import { runAllTests, runTests, topLevelClass, withDaemon } from "./product.js";

// These options only make a short run cheaper.
const jvmArgs = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

const storeOf = (corpus) => store(corpus, "tests", "edits");
const keyOf = ({ name, commit }) => `${name}-${commit}`;

/** The stored edits that break a test, each with the `failing` classes. Throws if there are none. */
export function breakingEdits(corpus, checkout) {
  const tried = storeOf(corpus).get(keyOf(checkout)) ?? [];
  const edits = tried.filter(breaksATest).slice(0, checkout.edits);
  if (edits.length === 0) throw new Error("No breaking edits are stored for this commit. Run the part `edits` first.");
  return edits;
}

function breaksATest({ failing }) {
  return failing.length > 0;
}

/**
 * The classes with a test that fails in `run`, and did not in the run without an edit. Where that list would be incomplete,
 * there is an `error` and the edit is not used: it does not compile, loops for ever or ends the JVM, or a failure is reported
 * under a class that is no test class, as JUnit 3 does when a constructor throws.
 */
function effectOf(run, clean) {
  if (run.error) return { failing: [], error: run.error.type };
  const failures = ({ results }) => results.filter(({ outcome }) => outcome === "failed");
  const known = new Set(failures(clean).map(({ symbol }) => symbol));
  const broken = failures(run).filter(({ symbol }) => !known.has(symbol));
  const failing = [...new Set(broken.map(({ className }) => topLevelClass(className)))];
  const testClasses = new Set(clean.results.map(({ className }) => topLevelClass(className)));
  return failing.every((name) => testClasses.has(name)) ? { failing } : { failing: [], error: "unknown_class" };
}

/** Tries edits until as many break a test as the checkout's `edits` asks for. */
export async function findBreakingEdits(corpus, checkout) {
  const tried = storeOf(corpus).get(keyOf(checkout)) ?? [];
  const found = () => tried.filter(breaksATest).length;
  if (found() >= checkout.edits) return;
  await withDaemon(checkout, async (daemon) => {
    const clean = await runAllTests(daemon, { jvmArgs });
    console.error(
      `  ${clean.passed} tests pass, ${clean.failed} fail and ${clean.skipped} are skipped, in ${clean.seconds} s`,
    );
    const timeoutSeconds = Math.ceil(clean.seconds * 3 + 10);
    for (const edit of mutations(daemon.root, checkout.editsFrom, seeded(1))) {
      if (tried.some(({ path, start, to }) => path === edit.path && start === edit.start && to === edit.to)) continue;
      const revert = applyEdit(daemon.root, edit);
      const run = await runTests(daemon, { all: true, jvmArgs, timeoutSeconds });
      revert();
      const { failing, error } = effectOf(run, clean);
      tried.push({ ...edit, failing, error });
      storeOf(corpus).set(keyOf(checkout), tried);
      console.error(`  ${found()} of ${tried.length}: ${error ?? `${failing.length} fail`}: ${edit.title}`);
      if (found() >= checkout.edits) break;
    }
  });
}
