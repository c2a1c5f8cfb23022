import { median } from "../measure.js";

const count = (outcome) => (result) => result.states.filter((state) => state.outcome === outcome).length;

const columns = {
  Repository: ({ name }) => name,
  Version: ({ version }) => version,
  Tool: ({ tool }) => tool,
  JDK: ({ jdk }) => jdk,
  "Java files": ({ files }) => files,
  "Edits that broke the build": ({ states }) =>
    `${states.filter(({ build }) => !build.passed).length} of ${states.length - 1}`,
  Agree: count("agree"),
  Named: count("named"),
  Disagree: count("disagree"),
  "First verdict (s)": ({ states }) => (states[0].check.ms / 1000).toFixed(1),
  "Median per edit (ms)": ({ states }) => Math.round(median(states.slice(1).map(({ check }) => check.ms))),
};

/** One Markdown row for each repository's result. */
export function table(results) {
  const head = Object.keys(columns);
  const rows = results.map((result) => Object.values(columns).map((cell) => cell(result)));
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
