import { Failure } from "../../../base/errors.js";
import type { Resolver } from "../../../session/resolver.js";
import { declaredOf } from "../../symbols/bindings.js";
import { targetOf, type Target } from "../../symbols/locate.js";
import { symbolOf } from "../../symbols/naming.js";
import { isVirtual, overriddenMethods } from "../../symbols/roles.js";

/** The declaration that a method's overrides start from. Anything else is its own. */
export async function topOf(view: Resolver, target: Target): Promise<Target> {
  const { declared, label } = target;
  const above = declared && isVirtual(declared.declaration) ? await overriddenMethods(view, declared) : [];
  const foreign = above.find(({ uri = "" }) => view.pathOf(uri) === undefined);
  const top = foreign ?? above.find(({ overrides = [] }) => overrides.length === 0);
  const found = top && (await declaredOf(view, top));
  if (!foreign) return found ? targetOf(found) : target;
  const method = found ? `${symbolOf(found)} of ${found.document.library}` : `${foreign.type}#${foreign.name}`;
  throw new Failure("refused", `${label} overrides ${method}, and has to keep its name and signature.`);
}
