// What Quarkus adds to CDI: more ways for a class to become a bean, interfaces that it implements, and conditions.
import type { Module } from "../../../build/module.js";
import type { AnnotatedFact } from "../../../jdtls/declaration-facts.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import type { Condition } from "../model/conditions.js";
import type { Type } from "../model/described.js";
import { annotationText, textsOf } from "../model/merged.js";
import type { Program } from "../model/program.js";

export const restClient = "org.eclipse.microprofile.rest.client.inject.RestClient";

export function isQuarkus(program: Program, module: Module): boolean {
  return program.hasLibrary(module, /^quarkus-(arc|core)-/);
}

const onClass =
  /^(jakarta\.ws\.rs\.(ext\.Provider|ApplicationPath)|jakarta\.websocket\.server\.ServerEndpoint|jakarta\.servlet\.annotation\.Web\w+|org\.eclipse\.microprofile\.(health\.(Liveness|Readiness|Startup)|graphql\.GraphQLApi|config\.inject\.ConfigProperties)|io\.quarkus\.(grpc\.GrpcService|websockets\.next\.WebSocket|runtime\.(Startup|annotations\.QuarkusMain)))$/;
const onMember =
  /^(jakarta\.enterprise\.(inject\.Produces|event\.Observes(Async)?)|org\.eclipse\.microprofile\.reactive\.messaging\.(Incoming|Outgoing)|org\.jboss\.resteasy\.reactive\.server\.Server\w+|io\.quarkus\.(scheduler\.Scheduled|vertx\.(ConsumeEvent|web\.Route(Filter)?)|runtime\.(Startup|Shutdown)))$/;

/** The annotation for which Quarkus makes a class without a scope a bean. */
export function impliedBeanMark(program: Program, type: Type): string | undefined {
  const direct = (all: AnnotatedFact[], pattern: RegExp): string | undefined =>
    all.flatMap((each) => program.merged(each)).find((each) => each.depth === 0 && pattern.test(each.type))?.type;
  const members = type.members.flatMap((each) => [each, ...(each.parameters ?? [])]);
  const mark =
    direct(program.hierarchyOf(type), /^jakarta\.ws\.rs\.Path$/) ??
    direct([type], onClass) ??
    direct(members, onMember);
  return mark && `@${lastSegment(mark)}`;
}

const generated: Record<string, string> = {
  "org.eclipse.microprofile.rest.client.inject.RegisterRestClient": "REST client",
  "io.smallrye.config.ConfigMapping": "@ConfigMapping",
  "io.quarkiverse.langchain4j.RegisterAiService": "AI service",
  "io.smallrye.graphql.client.typesafe.api.GraphQLClientApi": "GraphQL client",
  "io.quarkus.qute.i18n.MessageBundle": "message bundle",
  "jakarta.data.repository.Repository": "Jakarta Data repository",
};

/** What kind of bean an interface is, if it is implemented for the project. */
export function proxyKindOf(program: Program, type: Type): string | undefined {
  return type.kind === "interface" ? generated[program.direct(type, ...Object.keys(generated))?.type ?? ""] : undefined;
}

export function quarkusConditions(program: Program, declaration: AnnotatedFact): Condition[] {
  return program.merged(declaration).flatMap((each) => {
    const [, verb, subject] = /^io\.quarkus\.arc\.\w+\.(?:Lookup)?(If|Unless)(\w+)$/.exec(each.type) ?? [];
    if (!verb) return [];
    const [any, all] = [[...textsOf(each, "value"), ...textsOf(each, "anyOf")].filter(Boolean), textsOf(each, "allOf")];
    const expression = [...all, ...(any.length > 0 ? [`(${any.join("|")})`] : [])].join("&");
    const profiles = subject === "BuildProfile" ? `${verb === "If" ? "" : "!"}(${expression})` : undefined;
    return { text: annotationText(each), profiles };
  });
}
