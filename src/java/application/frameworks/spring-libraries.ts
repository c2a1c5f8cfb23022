// The beans that do not come from the project: those of Spring itself, and those of Spring Boot's auto-configurations.
// Whether an auto-configuration applies is decided at the start, so its beans are only ever named as possible.
import { groupBy } from "../../../base/collections.js";
import type { Binder } from "../../../session/resolver.js";
import type { Container } from "../model/beans.js";
import type { Program } from "../model/program.js";
import { context } from "./spring-conditions.js";

export interface Supplier {
  /** The `@Bean` method, as `a.Type#name`. */
  symbol: string;
  /** It steps back if the project has such a bean. */
  yields: boolean;
}

const builtIn =
  /^org\.springframework\.(beans\.factory\.\w*BeanFactory|.*\.\w*ApplicationContext|context\.ApplicationEventPublisher|core\.io\.ResourceLoader|core\.env\.\w*Environment|boot\.ApplicationArguments|web\.context\.request\.WebRequest)$|^(jakarta|javax)\.servlet\.(ServletContext|http\.Http(ServletRequest|ServletResponse|Session))$/;

export function isBuiltIn(type: string): boolean {
  return builtIn.test(type);
}

/** The `@Bean` methods of the auto-configurations on an application's class path, by each type that they return. */
export async function suppliersOf(
  view: Binder,
  program: Program,
  { root, module }: Container,
): Promise<Map<string, Supplier[]>> {
  if (!root) return new Map();
  const key = `suppliers ${module.name}`;
  if (!program.ofClassPath.has(key)) {
    const { facts } = await view.facts("autoConfigurations", { file: [view.uriOf(root.path!)], skip: [] });
    const pairs = facts
      .filter(({ annotations }) => annotations.includes(`${context}.Bean`))
      .flatMap(({ owner, name, types, annotations }) => {
        const supplier = {
          symbol: `${owner}#${name}`,
          yields: annotations.some((each) => each.includes("ConditionalOnMissing")),
        };
        return types.map((type) => ({ type, supplier }));
      });
    const byType = [...groupBy(pairs, ({ type }) => type)].map(
      ([type, all]) => [type, all.map(({ supplier }) => supplier)] as const,
    );
    program.ofClassPath.set(key, new Map(byType));
  }
  return program.ofClassPath.get(key) as Map<string, Supplier[]>;
}
