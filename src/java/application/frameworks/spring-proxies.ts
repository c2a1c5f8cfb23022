// The interfaces that a library implements at run time and registers with Spring: Spring Data's repositories, MyBatis's
// mappers, and the clients of Feign and of Spring's HTTP services.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { decapitalized } from "../../conventions/outer-name.js";
import { qualifierOf } from "../../symbols/symbol-name.js";
import type { Type } from "../model/described.js";
import { textOf, textsOf, type Merged } from "../model/merged.js";
import { isConcrete, simpleNameOf, type Program } from "../model/program.js";
import { argumentsOf } from "../model/type-text.js";

const data = "org.springframework.data.repository";

/** The entity of a Spring Data repository, or of an interface that repositories extend. */
export function entityOfRepository(program: Program, type: Type): TypeText | undefined {
  if (type.kind !== "interface") return undefined;
  const defined = program.annotation(program.hierarchyOf(type), `${data}.RepositoryDefinition`);
  const repository = program.supertypeOf(type, `${data}.Repository`);
  return textOf(defined, "domainClass") ?? (repository && (argumentsOf(repository)[0] ?? "?"));
}

function isRepository(program: Program, type: Type): boolean {
  return entityOfRepository(program, type) !== undefined && !program.direct(type, `${data}.NoRepositoryBean`);
}

export interface ProxyKind {
  /** Such as `Spring Data repository`. */
  kind: string;
  /** The annotation that names the packages to search. */
  enabledBy: RegExp;
  /** Whether Spring Boot, without that annotation, searches the application's package for this type. */
  isFoundByDefault(program: Program, type: Type): boolean;
  fits(program: Program, type: Type, enabling: Merged): boolean;
  nameOf(program: Program, type: Type): string;
}

function defaultName(program: Program, type: Type): string {
  const given = program.annotation(type, "org.springframework.stereotype.Component", "jakarta.inject.Named");
  return textOf(given, "value") ?? decapitalized(program.localNameOf(type));
}

const feignClient = "org.springframework.cloud.openfeign.FeignClient";

export const repositories: ProxyKind = {
  kind: "Spring Data repository",
  enabledBy: /\.Enable\w+Repositories$/,
  isFoundByDefault: (program, type) => type.outer === undefined && isRepository(program, type),
  fits: (program, type, enabling) =>
    isRepository(program, type) &&
    (type.outer === undefined || textOf(enabling, "considerNestedRepositories") === "true"),
  nameOf: defaultName,
};

export const proxyKinds: ProxyKind[] = [
  repositories,
  {
    kind: "MyBatis mapper",
    enabledBy: /^(org|tk)\.mybatis\.spring\.annotation\.MapperScan$/,
    isFoundByDefault: (program, type) => !!program.annotation(type, "org.apache.ibatis.annotations.Mapper"),
    fits: (program, type, scan) => {
      const [mark, marker] = [textOf(scan, "annotationClass"), textOf(scan, "markerInterface")];
      const isMarked = !!mark && !!program.annotation(type, mark);
      return isMarked || (marker ? type.name !== marker && !!program.supertypeOf(type, marker) : !mark);
    },
    nameOf: defaultName,
  },
  {
    kind: "Feign client",
    enabledBy: /\.EnableFeignClients$/,
    isFoundByDefault: () => false,
    fits: (program, type) => !!program.annotation(type, feignClient),
    nameOf: (program, type) => program.binaryNameOf(type),
  },
  {
    kind: "HTTP service client",
    enabledBy: /\.ImportHttpServices$/,
    isFoundByDefault: () => false,
    fits: (program, type) =>
      program
        .methodsOf(type)
        .some((all) => program.annotation(all, "org.springframework.web.service.annotation.HttpExchange")),
    nameOf: (program, type) => program.binaryNameOf(type),
  },
];

/** What a scanning annotation searches: the packages that it names, or else that of its class, or just the types that it lists. */
export function scopeOf(program: Program, scan: Merged, on: Type): (type: Type) => boolean {
  const namesTypes = /ImportHttpServices$/.test(scan.type);
  const listed = textsOf(scan, "clients", "types", ...(namesTypes ? ["value"] : []));
  const packages = [
    ...textsOf(scan, "basePackages", ...(namesTypes ? [] : ["value"])).flatMap((each) => each.split(/[,;\s]+/)),
    ...textsOf(scan, "basePackageClasses").map((name) => {
      const type = program.named(name, on);
      return type ? program.packageOf(type) : qualifierOf(name);
    }),
  ].filter(Boolean);
  const patterns = (packages.length + listed.length > 0 ? packages : [program.packageOf(on)]).map(packagePattern);
  return (type) =>
    listed.includes(type.name) || patterns.some((pattern) => pattern.test(`${program.packageOf(type)}.`));
}

/** A package with all below it. Spring takes `*` and `**` in its name, and a placeholder may stand for anything. */
export function packagePattern(name: string): RegExp {
  const parts: Record<string, string> = { "**.": "(.*\\.)?", "*": "[^.]*", "?": "[^.]" };
  const text = name === "" ? "" : `${name.replace(/\.$/, "")}.`;
  return new RegExp(
    `^${text.replace(/\$\{.*\}|\*\*\.|\W/g, (part) => parts[part] ?? (part.length > 1 ? ".*" : `\\${part}`))}`,
  );
}

/** The classes with the custom methods of a repository. Spring Data finds them by name, and makes them beans. */
export function fragmentsOf(program: Program, repository: Type, among: Type[], postfix = "Impl"): Type[] {
  const interfaces = [repository, ...repository.interfaces.flatMap((name) => program.named(name, repository) ?? [])];
  return interfaces
    .filter((each) => each.path !== undefined && !program.direct(each, `${data}.NoRepositoryBean`))
    .flatMap((each) =>
      among.filter(
        (type) =>
          simpleNameOf(type) === simpleNameOf(each) + postfix &&
          isConcrete(type) &&
          type.name.startsWith(program.packageOf(each)),
      ),
    );
}
