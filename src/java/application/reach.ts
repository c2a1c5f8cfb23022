// The endpoints that a change touches: those whose handler runs changed code, and those that take or return a changed class.
import { groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import type { Span } from "../../files/document.js";
import { withBindings, type Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import { ownerOf } from "../hierarchy/calls.js";
import { summaryOf } from "../symbols/findings.js";
import { targetOf } from "../symbols/locate.js";
import { symbolOf } from "../symbols/naming.js";
import { isVirtual, overriddenMethods } from "../symbols/roles.js";
import { isInComment, isInImport, type Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { propertyOf } from "../uses/query-methods.js";
import { useSpans } from "../uses/references.js";
import { endpointFinder, endpointsOf } from "./endpoints.js";
import type { Type } from "./model/described.js";
import type { Endpoint } from "./model/endpoints.js";
import { hasFramework, isMember, typeOf, type Program } from "./model/program.js";
import { propertiesOf, propertyNameOf } from "./model/properties.js";

export interface TouchedEndpoint {
  endpoint: Endpoint;
  /** The changed symbol that leads to it. */
  cause: string;
}

/** The project's classes that an endpoint takes or returns, with those of their properties. */
export function typesCarriedBy(program: Program, { handler, heir }: Endpoint): Set<Type> {
  const namedIn = (text: string): Type[] =>
    text
      .split(/[<>,+[\]-]/)
      .flatMap((name) => program.named(name, heir) ?? [])
      .filter(({ path }) => path !== undefined);
  const signature = isMember(handler)
    ? [handler, ...handler.parameters!].map(({ type }) => program.typeIn(heir, handler, type))
    : [];
  const carried = new Set(signature.flatMap(namedIn));
  for (const type of carried) {
    const held = [...propertiesOf(program, type).values()].map((each) => each.type);
    for (const each of [...type.supertypes, ...held].flatMap(namedIn)) carried.add(each);
  }
  return carried;
}

/** The calls of a member. A library calls a method such as a row mapper's, so there the uses of its class stand in. */
async function waysInto(view: Binder, declared: Declared): Promise<Span[]> {
  const uses = await useSpans(view, targetOf(declared));
  if (!isVirtual(declared.declaration) || uses.some(({ document }) => !view.project.isTest(document.path))) return uses;
  const isCallback = (await overriddenMethods(view, declared)).some(({ uri = "" }) => view.pathOf(uri) === undefined);
  return isCallback ? useSpans(view, targetOf({ ...declared, declaration: declared.declaration.parent! })) : uses;
}

/** Each change has the declaration as it was, as it is, or both. */
export async function endpointsTouchedBy(
  sources: Sources,
  changes: { before?: Declared | undefined; after?: Declared | undefined }[],
): Promise<TouchedEndpoint[]> {
  if (changes.length === 0 || !hasFramework(sources)) return [];
  const view = withBindings(sources);
  const changed = changes.flatMap(({ after }) => after ?? []);
  const shrunk = changes.flatMap(({ before, after }) =>
    before && !after && propertyOf(before) ? symbolOf(before).replace(/#.*/, "") : [],
  );
  const { all, program } = await endpointsOf(view);
  if (!program || all.length === 0) return [];
  const endpointsAt = await endpointFinder(view);
  const causes = new Map<Endpoint, string>();
  const touch = (endpoints: Endpoint[], cause: string): void =>
    endpoints.forEach((each) => causes.has(each) || causes.set(each, cause));
  const main = changed.filter(({ document }) => !view.project.isTest(document.path));
  const queue = main
    .filter(({ declaration }) => !isType(declaration) && declaration.name)
    .map((declared) => ({ declared, cause: symbolOf(declared) }));
  const seen = new Set(queue.map(({ declared }) => declared.declaration));
  let searches = 0;
  for (const { declared, cause } of queue) {
    const target = targetOf(declared);
    touch(endpointsAt(summaryOf(target)), cause);
    if (searches++ >= limits.treeSearches) continue;
    for (const use of await waysInto(view, declared)) {
      const caller =
        isInComment(use) || isInImport(use) || view.project.isTest(use.document.path) ? undefined : ownerOf(use);
      if (!caller?.declaration.name || isType(caller.declaration) || seen.has(caller.declaration)) continue;
      seen.add(caller.declaration);
      queue.push({ declared: caller, cause });
    }
  }
  if (searches > limits.treeSearches)
    view.warn(
      "partial_answer",
      `The search for endpoints stopped after ${limits.treeSearches} methods, so more may be touched.`,
    );
  const described = main.flatMap((declared) => {
    const found = program.find(declared);
    return found ? { found, cause: symbolOf(declared) } : [];
  });
  for (const { found, cause } of described)
    if (!isMember(found) || found.kind === "constructor")
      touch(
        all.filter(({ heir }) => program.hierarchyOf(heir).includes(typeOf(found))),
        cause,
      );
  const reshaped = groupBy(
    [
      ...described.flatMap(({ found, cause }) =>
        !isMember(found)
          ? { name: found.name, cause }
          : propertyNameOf(found) || found.owner.kind === "enum"
            ? { name: found.owner.name, cause }
            : [],
      ),
      ...shrunk.map((name) => ({ name, cause: name })),
    ],
    ({ name }) => name,
  );
  for (const endpoint of reshaped.size > 0 ? all : []) {
    const carried = [...typesCarriedBy(program, endpoint)].find(({ name }) => reshaped.has(name));
    if (carried) touch([endpoint], reshaped.get(carried.name)![0]!.cause);
  }
  return all.flatMap((endpoint) => (causes.has(endpoint) ? { endpoint, cause: causes.get(endpoint)! } : []));
}
