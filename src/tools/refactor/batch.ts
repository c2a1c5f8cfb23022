import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { inSequence } from "../../java/refactor/steps/sequence.js";
import type { Refactoring } from "../../java/refactor/steps/step.js";
import { text } from "../kit/arguments.js";
import { defineTool, type Tool } from "../kit/define.js";
import { validate } from "../kit/validate.js";
import { change, changeShape, changing } from "./change.js";
import type { ChangeTool } from "./define.js";

const entry = z.strictObject({ tool: text, arguments: z.record(z.string(), z.unknown()).optional() });

/** A failure says which change it comes from. */
function numbered(error: unknown, index: number, tool: string): unknown {
  if (!(error instanceof Failure) || ["timeout", "cancelled"].includes(error.type)) return error;
  return new Failure(error.type, `Change ${index + 1}, ${tool}: ${error.message}`, {
    ...error.details,
    change: index + 1,
  });
}

function stepOf(tools: ChangeTool[], { tool: name, arguments: args = {} }: z.output<typeof entry>): Refactoring {
  const tool = tools.find((each) => each.name === name);
  if (!tool) throw new Failure("invalid_arguments", `a batch takes ${tools.map((each) => each.name).join(", ")}.`);
  const misplaced = Object.keys(changing).find((key) => args[key] !== undefined);
  if (misplaced) throw new Failure("invalid_arguments", `${misplaced} belongs to the batch as a whole.`);
  return tool.step(validate(tool, args));
}

export function batchOf(tools: () => ChangeTool[]): Tool {
  return defineTool({
    name: "java_batch",
    description:
      "Several changes as one: each sees the one before, with one preview, one compile and one undo. All or nothing.",
    needs: "draft",
    input: {
      changes: z.array(entry).min(1).max(limits.batchChanges).describe("Calls of java_rename, java_move and the like"),
      ...changing,
    },
    output: changeShape,
    run: (args, draft) => {
      const steps = args.changes.map((each, index) => {
        const blame = (error: unknown): unknown => numbered(error, index, each.tool);
        try {
          return { refactoring: stepOf(tools(), each), blame };
        } catch (error) {
          throw blame(error);
        }
      });
      return change(draft, args, (rewrite) => inSequence(rewrite, steps));
    },
  });
}
