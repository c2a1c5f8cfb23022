import { join, relative } from "node:path";
import { isInside, slashed } from "../../base/folders.js";
import type { ReportedLaunch } from "../../build/launch.js";
import { admits } from "../../build/module.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import { bareLaunch, firstLine, type ClassesIn, type ToolAnswer } from "./answer.js";
import { surefireLaunch, type TestStep } from "./surefire.js";

/** One module, as src/jvm/maven/PlanReader.java describes it. */
export interface MavenModule {
  folder: string;
  name: string;
  /** The folders of its parents and of the modules that it depends on. */
  upstream: string[];
  /** The steps that are not known, or that failed. */
  unknown: { name: string; isLater: boolean; failure?: string }[];
  checks: { name: string; isLater: boolean }[];
  tests: TestStep[];
  copies: { from: string; to: string; including: string[]; excluding: string[]; isFiltered: boolean }[];
  /** The files with values for filtering. */
  filters: string[];
  mainClassPath?: string[];
  testClassPath?: string[];
  failure?: string;
}

/** `env` is Maven's own environment. */
export function mavenAnswer(
  modules: MavenModule[],
  build: RuntimeBuild,
  env: NodeJS.ProcessEnv,
  classesIn: ClassesIn,
): ToolAnswer {
  const unknownIn = (some: MavenModule[], withLater: boolean): string[] =>
    some.flatMap(({ name: module, unknown, failure }) => [
      ...(failure ? [`the module ${module}, which failed: ${firstLine(failure)}`] : []),
      ...unknown
        .filter(({ isLater }) => withLater || !isLater)
        .map(
          ({ name, failure }) =>
            `the step ${name.replace(/@.*/s, "")}${failure ? `, which failed: ${firstLine(failure)}` : ""}`,
        ),
    ]);
  const launches = modules.flatMap((module): ReportedLaunch[] => {
    const { folder, name, upstream, mainClassPath = [], testClassPath = [], failure } = module;
    const needed = [module, ...modules.filter((other) => upstream.includes(other.folder))];
    const outputs = (isTest: boolean): string[] =>
      build.steps.flatMap(({ project, reported }) =>
        project.folder === folder && reported.test === isTest ? reported.output : [],
      );
    const program = { differences: unknownIn(needed, false), failure };
    const tests = module.tests.map((step): ReportedLaunch => {
      const launch = surefireLaunch(step, { folder, artifactId: name }, env, classesIn);
      // Such a step may compile or generate tests.
      launch.tests!.hasOtherTests ||= unknownIn([module], false).length > 0;
      return { ...launch, differences: [...unknownIn(needed, step.isLater), ...launch.differences] };
    });
    return [
      { ...bareLaunch("main", folder, outputs(false)), ...program, classPath: mainClassPath },
      { ...bareLaunch("test main", folder, outputs(true)), ...program, classPath: testClassPath },
      ...tests,
    ];
  });
  const copies = modules.flatMap((module) => module.copies);
  const sourceOf: ToolAnswer["sourceOf"] = (output, exists) => {
    const makers = copies.flatMap((copy) => {
      const source = join(copy.from, relative(copy.to, output));
      const isMaker = isInside(copy.to, output) && exists(source) && takes(copy, source);
      return isMaker ? { source, isFiltered: copy.isFiltered } : [];
    });
    const isPlain = makers.every(({ source, isFiltered }) => !isFiltered && source === makers[0]!.source);
    return isPlain ? makers[0]?.source : undefined;
  };
  const filters = new Set(modules.flatMap((module) => module.filters));
  const feedsFilter = (source: string): boolean =>
    filters.has(source) || copies.some((copy) => copy.isFiltered && takes(copy, source));
  const needsTests = ({ given, forks, isLater }: TestStep): boolean =>
    given.failIfNoTests === "true" && forks.length === 0 && !isLater;
  const empty = modules.flatMap(({ name, tests }) =>
    tests.some(needsTests) ? `Surefire's failIfNoTests in ${name}` : [],
  );
  const checks = modules.flatMap((module) =>
    module.checks.flatMap(({ name, isLater }) => (isLater ? [] : name.replace(/:.*/s, ""))),
  );
  return {
    launches,
    differences: [...unknownIn(modules, false), ...empty],
    checks: [...new Set(checks)],
    hasFailures: modules
      .flatMap((module) => [module, ...module.unknown, ...module.tests.filter(({ forks }) => forks.length === 0)])
      .some(({ failure }) => failure),
    feedsFilter,
    sourceOf,
  };
}

/** Whether a resource step takes this file. */
function takes(copy: MavenModule["copies"][number], source: string): boolean {
  return isInside(copy.from, source) && admits({ folder: "", ...copy }, slashed(relative(copy.from, source)));
}
