import { basename } from "node:path";
import { graphsOf, jarsOf } from "../../build/dependencies/graph.js";
import type { Document } from "../../files/document.js";
import type { TextView } from "../../session/text-view.js";
import { View } from "../../session/view.js";
import { isDecompiled } from "../symbols/excerpt.js";

/**
 * For a decompiled class, has the build tool fetch the sources of its library. The call then starts over, and finds
 * them attached. It returns if that was tried before.
 */
export function preferSources(view: TextView, document: Document): void {
  if (!isDecompiled(document) || !(view instanceof View)) return;
  for (const { build, libraries } of graphsOf(view.project.plan.model)) {
    const library = libraries.find((each) => jarsOf(each).some((jar) => basename(jar) === document.library));
    if (library) return view.attachSources(build, library);
  }
}
