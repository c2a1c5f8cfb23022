import { Failure } from "../../base/errors.js";
import { nearNames } from "../../base/near-names.js";
import { some } from "../../base/words.js";
import { graphsOf, type ModuleGraph } from "../../build/dependencies/graph.js";
import { toolNames } from "../../build/invocation/report.js";
import type { MemberFacts } from "../../compile/facts.js";
import { simpleName } from "../../compile/units.js";
import type { Sources } from "../../session/sources.js";

/** The graph of each module. It throws if no build tool has given any. */
export function requireGraphs(view: Sources): ModuleGraph[] {
  const { model } = view.project.plan;
  const [graphs, { builds }] = [graphsOf(model), model.runtime];
  if (builds.length === 0) {
    const message =
      "Dependencies come from Maven or Gradle, and this project uses neither. java_classpath lists its jars.";
    throw new Failure("invalid_arguments", message);
  }
  const lacking = builds.flatMap(({ steps }) => steps.flatMap(({ project, set }) => (project.graph ? [] : set.module)));
  if (graphs.length === 0 && (lacking.length > 0 || builds.some(({ hasFailed }) => hasFailed))) {
    const cause = model.faults[0]?.message ?? `${toolNames[builds[0]!.kind]} did not report it.`;
    throw new Failure("refused", `The dependency graph is unknown. ${cause}`);
  }
  if (lacking.length > 0)
    view.warn("partial_answer", `The dependencies of ${some([...new Set(lacking)])} are unknown.`);
  return graphs;
}

export function isCoordinates(text: string): boolean {
  return /^\w[\w.-]*:\w[\w.-]*$/.test(text);
}

/** The libraries that `group:artifact`, with or without a version, or an artifact's name alone can mean. */
export function librariesNamed(graphs: ModuleGraph[], given: string): string[] {
  const wanted = withoutVersion(given);
  return namesIn(graphs).filter((name) => name === wanted || name.endsWith(`:${wanted}`));
}

export function withoutVersion(given: string): string {
  return given.trim().split(":").slice(0, 2).join(":");
}

function namesIn(graphs: ModuleGraph[]): string[] {
  return [...new Set(graphs.flatMap(({ libraries }) => libraries.map(({ name }) => name)))].sort();
}

export function unknownLibrary(graphs: ModuleGraph[], given: string): Failure {
  const [names, artifact] = [namesIn(graphs), withoutVersion(given).replace(/.*:/, "")];
  const similar = nearNames(
    artifact,
    names.map((name) => name.replace(/.*:/, "")),
  );
  const near = names.filter((name) => similar.some((each) => name.endsWith(`:${each}`)) || name.includes(artifact));
  const hint =
    near.length > 0 ? `Did you mean ${some(near)}?` : "Without arguments, java_dependencies lists the libraries.";
  return new Failure("symbol_not_found", `The project does not depend on ${given}. ${hint}`, { near });
}

/** `java.util.Map.Entry` for the binary name. A `$` that begins a name, or stands before a digit, stays. */
export function sourceName(binaryName: string): string {
  return binaryName.replace(/(?<=[^.$])\$(?=[^\d$])/g, ".");
}

/** The name under which tools accept a member. */
export function symbolOfMember({ type, name, parameters }: MemberFacts): string {
  if (name === undefined) return sourceName(type);
  const list = parameters ? `(${parameters.map(simpleName).join(", ")})` : "";
  return `${sourceName(type)}#${name === "<init>" ? simpleName(type) : name}${list}`;
}

export function keyOfMember({ type, name = "", parameters }: MemberFacts): string {
  return `${type}#${name}${parameters ? `(${parameters.join()})` : ""}`;
}
