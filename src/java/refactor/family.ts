import type { Location } from "vscode-languageserver-protocol";
import { Failure } from "../../base/errors.js";
import type { Place } from "../../workspace/document.js";
import type { View } from "../../workspace/view.js";
import { targetAt, type Target } from "../locate.js";
import { at, declarationPlaces, narrowToName, placeOf } from "../lsp.js";
import { declaredAt } from "../source.js";

export function isOverridable({ declared }: Target): boolean {
  const { kind, modifiers } = declared?.declaration ?? {};
  return kind === "method" && !modifiers?.some((word) => word === "static" || word === "private");
}

/** The method that this one overrides or implements. */
export async function overridden(view: View, method: Place): Promise<Place | undefined> {
  const params = { type: "superImplementation", position: at(method) };
  const [link] = (await view.request<Location[] | null>("java/findLinks", params)) ?? [];
  return link && narrowToName(await placeOf(view, link), link.uri);
}

/** The methods that override this one, without lambdas. */
export async function overriders(view: View, method: Place): Promise<Place[]> {
  const places = await declarationPlaces(view, "textDocument/implementation", method);
  const isOther = ({ document, start }: Place): boolean =>
    document.path !== method.document.path || start !== method.start;
  return places.filter((place) => isOther(place) && declaredAt(place)?.declaration.kind === "method");
}

/** The declaration that a method's overrides start from. Anything else is its own. */
export async function topOf(view: View, target: Target): Promise<Target> {
  if (!isOverridable(target)) return target;
  const above = await overridden(view, target.place);
  if (!above) return target;
  const { library } = above.document;
  if (library === undefined) return topOf(view, targetAt(above));
  const cause = `${target.label} overrides ${targetAt(above).label} of ${library}`;
  throw new Failure("refused", `${cause}, and has to keep its name and signature.`);
}
