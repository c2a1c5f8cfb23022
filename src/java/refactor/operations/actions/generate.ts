import { Failure } from "../../../../base/errors.js";
import type { RequestName, ResultOf } from "../../../../jdtls/requests.js";
import { symbolOf } from "../../../symbols/naming.js";
import { nameSpan, type Declared } from "../../../symbols/source.js";
import { ask, selection } from "../../engine/requests.js";
import { chosen } from "../../engine/choice.js";
import type { Action } from "./action.js";

/** Asks jdtls about the type, and returns the request that generates what was chosen. */
type Generator = (
  check: <Name extends Check>(name: Name, extra?: object) => Promise<NonNullable<ResultOf<Name>>>,
  members: string[] | undefined,
) => Promise<[name: Extract<RequestName, `generate${string}`>, params: object]>;

type Check =
  "missingAccessors" | "overridableMethods" | `${"constructors" | "toString" | "equals" | "delegates"}Status`;

const style = {
  "java.codeGeneration.insertionLocation": "lastMember",
  "java.codeGeneration.hashCodeEquals.useJava7Objects": true,
  "java.codeGeneration.useBlocks": true,
};

function accessors(kind: number): Generator {
  return async (check, members) => {
    const missing = await check("missingAccessors", { kind });
    const all = missing.map((accessor) => ({ ...accessor, name: accessor.fieldName }));
    return [
      "generateAccessors",
      {
        accessors: chosen(
          all,
          members,
          all.filter(({ isStatic }) => !isStatic),
        ),
      },
    ];
  };
}

function requireAbsent(exists: boolean, what: string): void {
  if (exists) throw new Failure("refused", `The type has ${what} already. Delete that first, with java_safe_delete.`);
}

const generators: Record<string, Generator> = {
  generate_getters: accessors(0),
  generate_setters: accessors(1),
  generate_accessors: accessors(2),
  generate_constructor: async (check, members) => {
    const { constructors, fields } = await check("constructorsStatus");
    const simplest = constructors.toSorted((a, b) => a.parameters!.length - b.parameters!.length).slice(0, 1);
    return ["generateConstructors", { constructors: simplest, fields: chosen(fields, members) }];
  },
  generate_to_string: async (check, members) => {
    const { fields, exists } = await check("toStringStatus");
    requireAbsent(exists, "toString()");
    const own = fields.filter(({ isSelected }) => isSelected);
    return ["generateToString", { fields: members ? chosen(fields, members) : own }];
  },
  generate_equals_hash_code: async (check, members) => {
    const status = await check("equalsStatus");
    requireAbsent(Boolean(status.existingMethods?.length), status.existingMethods?.join(" and ") ?? "");
    return ["generateEquals", { fields: chosen(status.fields ?? [], members), regenerate: false }];
  },
  override_methods: async (check, members) => {
    const { methods } = await check("overridableMethods");
    const missing = methods.filter(({ unimplemented }) => unimplemented);
    return ["generateOverrides", { overridableMethods: chosen(methods, members, missing) }];
  },
  generate_delegates: async (check, members) => {
    const all = ((await check("delegatesStatus")).delegateFields ?? []).flatMap(({ field, delegateMethods }) =>
      delegateMethods.map((delegateMethod) => {
        return {
          name: `${field.name}.${delegateMethod.name}`,
          parameters: delegateMethod.parameters,
          field,
          delegateMethod,
        };
      }),
    );
    return ["generateDelegates", { delegateEntries: chosen(all, members, []) }];
  },
};

export function generations(type: Declared): Action[] {
  const [context, label] = [selection(nameSpan(type)), symbolOf(type)];
  return Object.entries(generators).map(([name, generator]) => ({
    name,
    group: `Generate in ${label} (members narrows it)`,
    run: async (rewrite, { members }) => {
      const ifEmpty = `${name} has nothing to add to ${label}.`;
      await rewrite.draft.configure(style);
      const { draft } = rewrite;
      const [request, params] = await generator(
        (check, extra) => ask(draft, check, { ...context, ...extra }, ifEmpty),
        members,
      );
      rewrite.take(await ask(draft, request, { context, ...params }, ifEmpty));
      return { title: `${name} in ${label}`, ifEmpty, overrides: !/Accessors|Constructors/.test(request) };
    },
  }));
}
