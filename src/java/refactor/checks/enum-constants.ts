// An enum constant's name and position are values at run time. So renaming or deleting one keeps behaviour only if no
// code can get at them. This follows every expression of the enum's type: each must stay in a variable of that type, or
// be compared. Any other use, such as one that hands it to a library, is a hazard.
import type { Resolver } from "../../../session/resolver.js";
import {
  around,
  bare,
  isCall,
  isKind,
  isMethodReference,
  isObject,
  parts,
  readCode,
  typeNamedBy,
  within,
  type Code,
  type Referent,
} from "../../flow/code.js";
import { outlineOf } from "../../symbols/source.js";
import { filesMentioning } from "../../symbols/words.js";
import { quoted } from "./differences.js";

const mostFiles = 200;

/** The library methods that only compare what they are given. */
const comparing =
  /^(equals|compareTo|hashCode|contains(Key)?|get(OrDefault)?|remove|indexOf|requireNonNull|assert(That|(Not)?(Equals|Same|Null))|is(Not)?(EqualTo|SameAs))$/;

/** `before` and `after` are the top-level types that a change edits. The view has the code after it. */
export async function enumConstantHazards(view: Resolver, before: Code[], after: Code[]): Promise<string[]> {
  const enumsIn = (types: Code[]): Code[] =>
    types.flatMap((each) => within(each)).filter((each) => isKind(each, "EnumDeclaration"));
  const namesOf = (type: Code): string[] => parts(type, "enumConstants").map(({ referent }) => referent?.name ?? "");
  const [hazards, kept] = [[] as string[], enumsIn(after)];
  for (const old of enumsIn(before)) {
    const now = kept.find(({ referent }) => referent && referent.type === old.referent?.type);
    const [had, has] = [namesOf(old), now ? namesOf(now) : []];
    const gone = now && had.find((name) => !has.includes(name));
    if (gone) hazards.push(...(await hazardsOf(view, now.referent!, gone, had.length === has.length)));
  }
  return hazards;
}

async function hazardsOf(
  view: Resolver,
  { name, type: id }: Referent,
  constant: string,
  isRenamed: boolean,
): Promise<string[]> {
  // An enum inside a method has no qualified name to know its values by.
  if (!id) return [`The check cannot follow the values of the local enum ${name}.`];
  const subject = isRenamed ? `the name of ${id}#${constant}` : `which constants there are beside ${id}#${constant}`;
  const holders = membersOfType(view, name);
  const mentioning = new Set([name, ...holders].flatMap((each) => filesMentioning(view, each)));
  const paths = [...mentioning].filter((path) => view.covers(view.document(path)));
  if (paths.length > mostFiles)
    return [`More than ${mostFiles} files may depend on ${subject}, which is too many to follow.`];
  const all = (await readCode(view, paths, () => true)).flatMap((each) => within(each));
  const type = all.find(({ kind, referent }) => kind === "EnumDeclaration" && referent?.type === id)!;
  // What a function returns cannot be followed.
  const returnsIt = (code: Code): boolean => isMethodReference(code) && holders.has(code.referent?.name ?? "");
  const use = all.find((code) =>
    isRenamed ? returnsIt(code) || mayShowName(code, type) : mayShowPosition(code, type),
  );
  return use
    ? [`${quoted(builtInCall(use, type) || returnsIt(use) ? use : use.parent!)} may depend on ${subject}.`]
    : [];
}

/** The names of the members whose type may be or hold this one. Lombok's getters count too. */
function membersOfType(view: Resolver, typeName: string): Set<string> {
  const names = filesMentioning(view, typeName).flatMap((path) => {
    const document = view.document(path);
    return outlineOf(document)
      .all.filter(({ name, start, nameStart }) => name && document.text.slice(start, nameStart).includes(typeName))
      .flatMap(({ name }) => [name, `get${name[0]!.toUpperCase()}${name.slice(1)}`]);
  });
  return new Set(names);
}

const isLiteralOf = (code: Code, type: Code): boolean =>
  code.kind === "TypeLiteral" && typeNamedBy(code.parts[0])?.type === type.referent!.type;

/** The name of a method that the compiler gives every enum, if the code calls one on this enum. */
function builtInCall(code: Code, type: Code): string | undefined {
  const { referent } = code;
  if (!referent || !(isCall(code) || isMethodReference(code))) return undefined;
  const own = type.referent!.type;
  if (referent.type === own)
    return /^(values|valueOf)$/.test(referent.name) && !declares(type, code) ? referent.name : undefined;
  if (referent.type !== "java.lang.Enum") return undefined;
  const receiver = code.parts.find(({ role }) => role === "expression" || role === "type");
  const isOnIt = receiver
    ? receiver.type === own || typeNamedBy(receiver)?.type === own
    : around(code).some((each) => each.kind === "EnumDeclaration" && each.referent?.type === own);
  return isOnIt ? referent.name : undefined;
}

/** An enum may declare a `valueOf` of its own, with other parameters. */
function declares(type: Code, { referent: callee }: Code): boolean {
  return parts(type, "bodyDeclarations").some(
    ({ referent }) => referent?.name === callee!.name && referent.parameters?.join() === callee!.parameters?.join(),
  );
}

function mayShowPosition(code: Code, type: Code): boolean {
  return isLiteralOf(code, type) || /^(ordinal|values|valueOf)$/.test(builtInCall(code, type) ?? "");
}

function mayShowName(code: Code, type: Code): boolean {
  const own = type.referent!.type;
  if (isLiteralOf(code, type) || /^(name|toString|valueOf|describeConstable)$/.test(builtInCall(code, type) ?? ""))
    return true;
  if (code.type !== own && code.type !== `${own}[]`) return false;
  // A record prints its components.
  if (code.role === "recordComponents") return true;
  return isValue(code) && !staysTyped(code, type);
}

function isValue(code: Code): boolean {
  if (isKind(code, "SimpleName", "QualifiedName")) return code.role !== "name" && isObject(code);
  return !/Declaration|Type$|Pattern$/.test(code.kind) && bare(code) === code;
}

function staysTyped(value: Code, type: Code): boolean {
  const code = around(value).find(({ parent }) => parent?.kind !== "ParenthesizedExpression")!;
  const holder = code.parent!;
  switch (holder.kind) {
    case "InfixExpression":
      return (
        holder.text !== "+" || parts(type, "bodyDeclarations").some(({ referent }) => referent?.name === "toString")
      );
    case "ArrayInitializer":
      return holder.type === `${value.type}[]`;
    case "ReturnStatement":
      return around(code).find((each) => isKind(each, "MethodDeclaration", "LambdaExpression"))?.type === value.type;
    case "EnhancedForStatement":
      return holder.parts[0]!.type === type.referent!.type;
    case "VariableDeclarationFragment":
    case "Assignment":
    case "ConditionalExpression":
    case "CastExpression":
      return holder.type === value.type;
    case "YieldStatement":
      return around(code).find((each) => isKind(each, "SwitchExpression"))?.type === value.type;
    case "SwitchStatement":
    case "SwitchExpression":
    case "SwitchCase":
    case "ArrayAccess":
    case "FieldAccess":
    case "QualifiedName":
    case "ExpressionStatement":
    case "InstanceofExpression":
      return true;
    default:
      if (!isCall(holder) && holder.kind !== "EnumConstantDeclaration") return false;
      return code.role !== "arguments" || isTakenAsItIs(code, holder, value.type!);
  }
}

function isTakenAsItIs(argument: Code, call: Code, type: string): boolean {
  const callee = call.kind === "EnumConstantDeclaration" ? call.called : call.referent;
  if (callee?.path === undefined) return comparing.test(callee?.name ?? "");
  const { parameters = [] } = callee;
  const parameter = parameters[parts(call, "arguments").indexOf(argument)] ?? parameters.at(-1);
  return parameter === type || parameter === `${type}[]`;
}
