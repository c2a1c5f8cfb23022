import { Failure } from "../../../../base/errors.js";
import type { Span } from "../../../../files/document.js";
import type { RefactorAnswer } from "../../../../jdtls/shapes.js";
import { placeText, requireName } from "../../../symbols/identifiers.js";
import { resolve, targetAt } from "../../../symbols/locate.js";
import { symbolOf } from "../../../symbols/naming.js";
import { objectMethods } from "../../../symbols/roles.js";
import { nameSpan, textOf, type Declared } from "../../../symbols/source.js";
import { isType } from "../../../syntax/declaration.js";
import { ask, refactorEdit, selection } from "../../engine/requests.js";
import type { Rewrite } from "../../engine/rewrite.js";
import { unlessRefused, type Proposal } from "../../steps/step.js";
import { extractClass } from "../extract-class/index.js";
import { renameTarget } from "../rename.js";
import { hoistOperands } from "../temporaries.js";
import { chosen, chosenMembers } from "../../engine/choice.js";
import type { Action } from "./action.js";

const group = "Extract (give newName)";

/** Each row has our name, jdtls's command, the kind under which jdtls lists it, and what must be selected. */
const extractions = [
  ["extract_method", "extractMethod", "function", "whole statements or one expression, with at most one result"],
  ["extract_variable", "extractVariable", "variable", "one expression that has a value"],
  ["extract_variable_all", "extractVariableAllOccurrence", "variable", "one expression that has a value"],
  ["extract_constant", "extractConstant", "constant", "one expression that needs no variable or instance"],
  ["extract_field", "extractField", "field", "one expression that has a value, or the name in a local's declaration"],
] as const;

function required(newName: string | undefined): string {
  if (newName === undefined) throw new Failure("invalid_arguments", "newName: required to extract.");
  requireName("newName", newName);
  return newName;
}

/** The extract actions at a place. With `kinds`, only those that jdtls lists there. */
export function codeExtractions(place: Span, kinds?: (string | undefined)[]): Action[] {
  const offered = extractions.filter(([, , kind]) => !kinds || kinds.includes(`refactor.extract.${kind}`));
  return offered.map((extraction) => ({
    name: extraction[0],
    group,
    run: async (rewrite, input) => {
      const newName = required(input.newName);
      const title = `Extract ${extraction[0].split("_")[1]} ${newName} at ${placeText(place)}`;
      const mend = async (): Promise<Proposal | undefined> => {
        const isLocal = /variable|field/.test(extraction[0]);
        if (!isLocal || !(await hoistOperands(rewrite, [{ ...place, end: place.start }]))) return undefined;
        const document = rewrite.draft.document(place.document.path);
        const shift = document.text.length - place.document.text.length;
        await extract(rewrite, extraction, { document, start: place.start + shift, end: place.end + shift }, newName);
        return { title };
      };
      const start = rewrite.mark();
      try {
        await extract(rewrite, extraction, place, newName);
        return { title, mend };
      } catch (error) {
        // jdtls refuses to extract some expressions that would then be evaluated before an earlier operand.
        unlessRefused(error);
        const mended = rewrite.since(start).length === 0 && (await mend().catch(unlessRefused));
        if (!mended) throw error;
        return mended;
      }
    },
  }));
}

async function extract(
  rewrite: Rewrite,
  [name, command, , takes]: (typeof extractions)[number],
  place: Span,
  newName: string,
): Promise<void> {
  const { draft } = rewrite;
  const cannot = `${name} cannot be done at ${placeText(place)}. Select ${takes}, in code that compiles.`;
  const run = (each: string): Promise<RefactorAnswer> =>
    refactorEdit(draft, each, place, name === "extract_field" ? ["Current method"] : [], cannot);
  const answer = await run(command).catch((error: unknown) => {
    // jdtls lists turning a local into a field under the same kind, but has another command for it.
    if (name !== "extract_field") throw error;
    unlessRefused(error);
    return run("convertVariableToField");
  });
  const madeUp = answer.command?.arguments?.[0];
  if (!madeUp) throw new Failure("refused", cannot);
  rewrite.take(answer.edit);
  // jdtls accepts no name for the new declaration. It makes one up, which we then rename.
  await rewrite.stage();
  const origin = {
    document: draft.document(place.document.path),
    start: madeUp.offset,
    end: madeUp.offset + madeUp.length,
  };
  if (textOf(origin) === newName) return;
  const [target = targetAt(origin)] = await resolve(draft, origin);
  await renameTarget(rewrite, target, newName);
}

/** `pointed` is a class or one of its members. */
export function classExtraction(type: Declared, pointed: Declared): Action[] {
  if (type.declaration.kind !== "class" || type.declaration.name === "") return [];
  const run: Action["run"] = (rewrite, { newName, members }) => {
    const moved = chosenMembers(pointed, members).map(({ declaration }) => declaration);
    const nested = moved.find(isType);
    if (nested) throw new Failure("invalid_arguments", `members: ${nested.name} is a type. Move it with java_move.`);
    return extractClass(rewrite, type, moved, required(newName));
  };
  return [{ name: "extract_class", group, run }];
}

/** jdtls extracts only from the type that its file is named after. */
export function interfaceExtraction(type: Declared): Action[] {
  const { document, declaration } = type;
  if (declaration.parent || !`/${document.path}`.endsWith(`/${declaration.name}.java`)) return [];
  const run: Action["run"] = async (rewrite, input) => {
    const { draft } = rewrite;
    const newName = required(input.newName);
    const [place, cannot] = [nameSpan(type), `jdtls cannot extract ${newName} from ${symbolOf(type)}.`];
    const status = await ask(draft, "interfaceStatus", selection(place), cannot);
    const methods = status.members.filter(
      ({ name, parameters }) => parameters && !objectMethods.has(`${name}/${parameters.length}`),
    );
    const members = chosen(status.members, input.members, methods).map((each) => each.handleIdentifier);
    if (members.length === 0) throw new Failure("refused", `${symbolOf(type)} has no public instance method.`);
    const here = status.destinationResponse.destinations.find((each) => each.isParentOfSelectedFile);
    rewrite.take((await refactorEdit(draft, "extractInterface", place, [members, newName, here], cannot)).edit);
    return { title: `Extract interface ${newName} from ${symbolOf(type)}` };
  };
  return [{ name: "extract_interface", group, run }];
}
