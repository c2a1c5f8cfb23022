import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { readJsonFile } from "../../base/json.js";
import { some } from "../../base/words.js";
import { operatorFaults } from "./expectation.js";
import { namesIn, savedName } from "./values.js";

const object = z.record(z.string(), z.unknown());

const step = z.strictObject({
  name: z.string().optional(),
  tool: z.string(),
  arguments: object.default({}),
  expect: object.default({}),
  save: z.record(z.string().regex(savedName), z.string()).default({}),
  allowWarnings: z.boolean().default(false),
});

const script = z.strictObject({ name: z.string().optional(), steps: z.array(step).min(1) });

export type ScriptStep = z.output<typeof step>;
export type Script = z.output<typeof script>;

/** Checks all that can be checked before the first call. */
export function readScript(file: string): Script {
  const { data, error } = script.safeParse(readJsonFile(file, "invalid_arguments"));
  const faults = error?.issues.map(({ path, message }) => `${path.join(".") || "the script"}: ${message}`) ?? [];
  const saved = new Set<string>();
  for (const [index, each] of data?.steps.entries() ?? []) {
    const unsaved = namesIn([each.arguments, each.expect]).filter((name) => !saved.has(name));
    faults.push(...unsaved.map((name) => `steps.${index}: no earlier step saves ${name}`));
    faults.push(...operatorFaults(each.expect).map((fault) => `steps.${index}.expect: ${fault}`));
    for (const name of Object.keys(each.save)) saved.add(name);
  }
  if (data && faults.length === 0) return data;
  throw new Failure("invalid_arguments", `${file}: ${some(faults, 8)}`);
}
