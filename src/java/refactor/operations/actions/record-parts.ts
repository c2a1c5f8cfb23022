import { Failure } from "../../../../base/errors.js";
import type { Resolver } from "../../../../session/resolver.js";
import { bindingAt } from "../../../symbols/bindings.js";
import { symbolOf } from "../../../symbols/naming.js";
import { nameSpan, type Declared } from "../../../symbols/source.js";
import { isType, type Declaration } from "../../../syntax/declaration.js";
import { tokenize } from "../../../syntax/tokens.js";

export interface Component {
  field: Declaration;
  /** The method that only returns the field, and that the record's accessor can replace. */
  getter: Declaration | undefined;
}

/** A class as the record that it can become. */
export interface RecordParts {
  /** In the order of the constructor's parameters. */
  components: Component[];
  canonical: Declaration;
  /** Whether the constructor does nothing but store its parameters. */
  isPlain: boolean;
}

export async function recordPartsOf(view: Resolver, type: Declared): Promise<RecordParts> {
  const { document, declaration } = type;
  const { children, modifiers, parent, nameEnd, headerEnd } = declaration;
  const refusal = (cause: string): Failure => new Failure("refused", `${symbolOf(type)} cannot be a record: ${cause}.`);
  const tokens = (start: number, end: number): string[] => tokenize(document.text.slice(start, end)).texts;
  const isOwn = (member: Declaration): boolean => !member.modifiers.includes("static");
  const fields = children.filter((each) => each.kind === "field" && isOwn(each));
  let header = tokens(nameEnd, headerEnd).join(" ");
  while (/<[^<>]*>/.test(header)) header = header.replace(/<[^<>]*>/g, "");
  if (/\bextends\b/.test(header)) throw refusal("it extends another class");
  if (modifiers.includes("abstract") || modifiers.includes("sealed")) throw refusal("it is meant to be extended");
  if (parent && isType(parent) && parent.kind !== "interface" && isOwn(declaration))
    throw refusal("it is an inner class. Make it static first");
  if (children.some((each) => each.kind === "initializer" && isOwn(each))) throw refusal("it has an initializer block");
  for (const { name, nameEnd: from, end } of fields) {
    if (tokens(from, end).includes("=")) throw refusal(`its field ${name} has an initial value`);
  }
  const takesAll = ({ kind, parameters = [] }: Declaration): boolean =>
    kind === "constructor" &&
    parameters.length === fields.length &&
    parameters.every((each) => fields.some((field) => field.name === each.name && isSameType(field.type, each.type)));
  const canonical = children.find(takesAll);
  if (!canonical) throw refusal("no constructor takes exactly its fields, under their names and types");
  const components: Component[] = [];
  for (const { name } of canonical.parameters!) {
    const field = fields.find((each) => each.name === name)!;
    const takesNothing = children.filter((each) => each.kind === "method" && each.parameters?.length === 0);
    const returns = (method: Declaration): boolean =>
      bodyShape({ document, declaration: method }) === `{ return ${name} ; }` &&
      isSameType(field.type, method.type) &&
      !method.modifiers.includes("synchronized");
    const capital = name.replace(/^./u, (first) => first.toUpperCase());
    // If a method has the component's name, it becomes the accessor. It may do more than a getter, so the getter then
    // stays.
    const names = takesNothing.some((each) => each.name === name) ? [name] : [`get${capital}`, `is${capital}`];
    const getter = takesNothing.find((each) => names.includes(each.name) && returns(each));
    const binding = getter && (await bindingAt(view, nameSpan({ document, declaration: getter })));
    const isReplaceable = binding && (binding.name === name || !binding.overrides?.length);
    components.push({ field, getter: isReplaceable ? getter : undefined });
  }
  const stores = fields.map(({ name }) => `this . ${name} = ${name}`);
  const statements = tokens(canonical.headerEnd, canonical.end).slice(1, -1).join(" ").split(/ ?; ?/);
  const isPlain = statements.every((each) => ["", "super ( )", ...stores].includes(each));
  return { components, canonical, isPlain: isPlain && stores.every((store) => statements.includes(store)) };
}

function isSameType(a = "", b = ""): boolean {
  return a.replace("...", "[]") === b.replace("...", "[]");
}

/** The tokens of a method's body, with `this.` left out and its parameter as `?`. */
function bodyShape({ document, declaration: { headerEnd, end, parameters } }: Declared): string {
  const { texts } = tokenize(document.text.slice(headerEnd, end));
  const marked = texts.map((text, at) => (text === parameters?.[0]?.name && texts[at - 1] !== "." ? "?" : text));
  return marked.join(" ").replaceAll("this . ", "");
}
