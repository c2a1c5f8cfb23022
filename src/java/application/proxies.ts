// The implementations that no source has, since a library makes them at run time from an interface of the project.
import type { Binder } from "../../session/resolver.js";
import { summaryOf, type SymbolSummary } from "../symbols/findings.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { symbolOf } from "../symbols/naming.js";
import { isType, lineage } from "../syntax/declaration.js";
import { fragmentsOf } from "./frameworks/spring-proxies.js";
import { declaredOf } from "./model/places.js";
import { has, hasFramework, isMember, programOf } from "./model/program.js";
import { erasureOf } from "./model/type-text.js";
import { containersOf } from "./wiring.js";

/** The interfaces whose proxies implement a type or a method, each with what makes the proxy. */
export async function proxiesOf(view: Binder, { declared }: Target): Promise<(SymbolSummary & { proxy: string })[]> {
  const owner = lineage(declared?.declaration).find(isType);
  if (!declared || owner?.kind !== "interface" || !hasFramework(view)) return [];
  const program = await programOf(view);
  const name = symbolOf({ ...declared, declaration: owner });
  const wanted = declared.declaration === owner ? undefined : program.find(declared);
  if (declared.declaration !== owner && (!wanted || !isMember(wanted) || !has(wanted, "abstract"))) return [];
  const beans = containersOf(view, program).flatMap((each) =>
    each.beans.filter(({ isProxy, types }) => isProxy && types.some((type) => erasureOf(type) === name)),
  );
  return [...new Map(beans.map(({ holder, kind }) => [holder, kind]))].flatMap(([type, proxy]) => {
    const [method] = program.methodsOf(type).find((overrides) => overrides.some((each) => each === wanted)) ?? [];
    const isCustom = fragmentsOf(program, type, program.mainTypes).some(({ members }) =>
      members.some((each) => each.name === method?.name && each.parameters?.length === method.parameters!.length),
    );
    const found =
      isCustom || (method && !has(method, "abstract"))
        ? undefined
        : declaredOf(view, method?.owner === type ? method : type);
    return found ? { ...summaryOf(targetOf(found)), proxy } : [];
  });
}
