import { describe, expect, test } from "vitest";
import { linkTrees, within } from "../../../dist/java/flow/code.js";
import { compareCode } from "../../../dist/java/refactor/checks/comparison.js";
import { looseDocument } from "../../../dist/java/refactor/engine/edits.js";
import { held, helpers, kept, sidesOf } from "./cases.js";
import { load } from "./recording.js";

const recorded = load();

function codeOf(path, text) {
  const [{ trees, bindings }, document] = [recorded(text), looseDocument(path, text)];
  return linkTrees(
    trees.map((tree) => ({ tree, document })),
    bindings,
    (uri) => uri || undefined,
  );
}

/** `tamper` gets each node of the code after the change. */
async function hazardsOf(marked, tamper = undefined) {
  const [old, now] = sidesOf(marked);
  const texts = { "A.java": now, "Out.java": helpers };
  const after = await codeOf("A.java", now);
  if (tamper) after.flatMap((type) => within(type)).forEach(tamper);
  const source = {
    filesDeclaring: () => Object.keys(texts),
    read: async (paths) => (await Promise.all(paths.map((path) => codeOf(path, texts[path])))).flat(),
  };
  const change = { before: await codeOf("A.java", old), after, pathAfter: String, source, textsWith: () => [now] };
  return (await compareCode(change, {})).hazards;
}

describe.for(Object.entries(held))("held: %s", ([, cases]) => {
  test.for(cases)("%s", async ([marked, hazard]) => {
    expect((await hazardsOf(marked)).join("\n")).toContain(hazard);
  });
});

describe.for(Object.entries(kept))("kept: %s", ([, cases]) => {
  test.for(cases)("%s", async (marked) => {
    expect(await hazardsOf(marked)).toEqual([]);
  });
});

test.for([
  ["kind", "UnlessStatement"],
  ["role", "otherwiseStatement"],
])("a %s that a later JDT brings is a hazard", async ([property, name]) => {
  const isChanged = (code) => (property === "kind" ? code.kind === "IfStatement" : code.role === "elseStatement");
  const hazards = await hazardsOf(kept.conditions[0], (code) => isChanged(code) && (code[property] = name));
  expect(hazards).toEqual([expect.stringMatching(/^The check cannot follow `if .* at A.java:3/)]);
});
