import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { count } from "../../base/words.js";
import type { Described } from "../../tools/catalog.js";
import { paging, text } from "../../tools/kit/arguments.js";
import type { Answer } from "../../tools/kit/define.js";
import { listAnswer, pageOf } from "../../tools/kit/pages.js";
import { validate } from "../../tools/kit/validate.js";
import type { Pool } from "./pool.js";
import type { Roots } from "./roots.js";

export const rootArgument = text.optional().describe("The project's folder, as java_workspaces lists it");

const input = z.strictObject({ action: z.enum(["list", "start", "stop"]).optional(), root: rootArgument, ...paging });

const item = z.object({
  root: z.string(),
  state: z.string(),
  running: z.boolean(),
  pid: z.number().optional(),
  memoryMb: z.number().optional(),
});

export const workspacesTool: Described = {
  name: "java_workspaces",
  description:
    "List the projects and worktrees that are served, or start or stop one. A call starts its root by itself.",
  isChange: false,
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  runsCode: false,
  input,
  output: pageOf(item).extend({ memoryMb: z.number(), budgetMb: z.number() }),
};

/** Runs java_workspaces. If a root is given, only that root is listed. */
export async function workspaces(roots: Roots, pool: Pool, given: unknown): Promise<Answer> {
  const { action = "list", ...args } = validate(workspacesTool, given) as z.output<typeof input>;
  if (action !== "list" && args.root === undefined)
    throw new Failure("invalid_arguments", `java_workspaces: root: required to ${action} one`);
  const root = args.root === undefined ? undefined : roots.resolve(args.root);
  if (action === "start") await pool.use(root!, (route) => route.open());
  if (action === "stop") await pool.stop(root!);
  const running = new Map((await pool.running()).map((daemon) => [daemon.root, daemon]));
  const listed = root === undefined ? [...new Set([...roots.projects(), ...running.keys()])].sort() : [root];
  const items = listed.map((each): z.output<typeof item> => {
    const { state = "stopped", pid, memoryMb } = running.get(each) ?? {};
    return { root: each, state, running: pid !== undefined, pid, memoryMb };
  });
  const extra = {
    memoryMb: [...running.values()].reduce((sum, each) => sum + each.memoryMb, 0),
    budgetMb: pool.budgetMb,
  };
  return listAnswer(items, args, {
    heading: `${count(items.length, "root")}; ${running.size} running in ${extra.memoryMb} of ${extra.budgetMb} MB`,
    line: ({ root, state, memoryMb }) => `${root}: ${state}${memoryMb === undefined ? "" : `, ${memoryMb} MB`}`,
    item: (each) => each,
    extra,
  });
}
