import { JSDOM } from "jsdom";

/** Asks Mermaid's own parser, which needs a DOM to load. */
export async function parsesAsMermaid(diagram) {
  const { window } = new JSDOM("");
  Object.assign(globalThis, { window: globalThis.window ?? window, document: globalThis.document ?? window.document });
  const { default: mermaid } = await import("mermaid");
  return (await mermaid.parse(diagram)).diagramType.startsWith("flowchart");
}
