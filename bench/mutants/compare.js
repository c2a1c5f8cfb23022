// Compares our mutants with PIT's on the same lines: those that git reports, and any other on which we report one.
import { basename } from "node:path";

const placeOf = ({ path, line }) => `${basename(path)}:${line}`;
const nameOf = (mutant) => `${placeOf(mutant)} ${mutant.mutator}`;

/** What is left of a list after each of the others has taken one equal item away. */
function without(items, others) {
  const left = [...others];
  return items.filter((item) => !left.includes(item) || !left.splice(left.indexOf(item), 1));
}

export function compare({ lines }, ours, pit) {
  const ourUnreached = ours.notReachedLines.flatMap(({ path, lines: own }) =>
    own.map((line) => placeOf({ path, line })),
  );
  const changed = Object.entries(lines).flatMap(([path, own]) => own.map((line) => placeOf({ path, line })));
  const places = new Set([...changed, ...ourUnreached, ...ours.survived.map(placeOf)]);
  const theirs = pit.filter((mutant) => places.has(placeOf(mutant)));
  const withStatus = (status) => theirs.filter((mutant) => mutant.status === status);
  const [ourSurvivors, theirSurvivors] = [ours.survived.map(nameOf), withStatus("SURVIVED").map(nameOf)];
  const theirUnreached = [...new Set(withStatus("NO_COVERAGE").map(placeOf))];
  const total = ours.killed + ours.notReached + ours.survived.length;
  return {
    counts: {
      Mutants: total,
      "PIT's": theirs.length,
      Survivors: ourSurvivors.length,
      "PIT's survivors": theirSurvivors.length,
      "Same survivors": ourSurvivors.length - without(ourSurvivors, theirSurvivors).length,
      "Not reached": ours.notReached,
      "PIT's not reached": withStatus("NO_COVERAGE").length,
    },
    differences: [
      ...without(ourSurvivors, theirSurvivors).map((name) => `survives only here: ${name}`),
      ...without(theirSurvivors, ourSurvivors).map((name) => `survives only in PIT: ${name}`),
      ...without(ourUnreached, theirUnreached).map((place) => `not reached only here: ${place}`),
      ...without(theirUnreached, ourUnreached).map((place) => `not reached only in PIT: ${place}`),
      ...(ours.undecided ?? []).map((mutant) => `undecided: ${nameOf(mutant)}`),
      ...(total === theirs.length ? [] : [`${total} mutants here, ${theirs.length} in PIT`]),
    ],
  };
}
