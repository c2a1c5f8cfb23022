import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";

/** Mermaid refuses a diagram with more edges than 500. */
const mostEdges = 400;

/** Whatever could be syntax or markup becomes a numeric entity. */
function label(text: string): string {
  return clip(text, 200).replace(/[^\p{L}\p{N} .,()]/gu, (character) => `#${character.codePointAt(0)};`) || " ";
}

/** A flowchart of named nodes. Names appear only in quoted labels, never as ids. */
export function flowchart(direction: "LR" | "BT", nodes: string[], edges: [string, string][]): string {
  const ids = new Map<string, string>();
  const node = (name: string): string => {
    if (ids.has(name)) return ids.get(name)!;
    ids.set(name, `n${ids.size}`);
    return `${ids.get(name)}["${label(name)}"]`;
  };
  const distinct = [...new Map(edges.map((edge) => [JSON.stringify(edge), edge])).values()];
  const steps = [
    ...nodes.map((name) => () => node(name)),
    ...distinct.map(
      ([from, to]) =>
        () =>
          `${node(from)} --> ${node(to)}`,
    ),
  ];
  const lines = [`flowchart ${direction}`];
  let room = limits.pageBytes - 3000;
  for (const [index, step] of steps.entries()) {
    if (room < 0 || index - nodes.length >= mostEdges) {
      lines.push(`  more["${steps.length - index} more left out"]`);
      break;
    }
    lines.push(`  ${step()}`);
    room -= Buffer.byteLength(lines.at(-1)!) + 1;
  }
  return lines.join("\n");
}
