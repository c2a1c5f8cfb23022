/** The environment variables that a build depends on. A name that ends in "*" stands for all that start like it. */

/** Shells and terminals set these, or we do. They differ between any two callers and say nothing about a build. */
const incidental =
  /^(_|PWD|OLDPWD|SHLVL|TERM|TERM_\w+|COLORTERM|INSIDE_EMACS|NO_COLOR|COLUMNS|LINES|JAVA_HOME|MAVEN_PROJECTBASEDIR|JAVA_LSP_\w+)$/;

/** What each tool takes from the environment before any of the build's code runs. */
export const toolVariables = {
  maven: ["MAVEN_OPTS", "MAVEN_ARGS"],
  gradle: ["GRADLE_OPTS", "JAVA_OPTS", "GRADLE_USER_HOME", "ORG_GRADLE_PROJECT_*"],
};

export function isIncidental(name: string): boolean {
  return incidental.test(name);
}

/** Those of the variables that are set in `env`, with their values, by name. */
export function valuesIn(variables: string[], env: NodeJS.ProcessEnv): Map<string, string> {
  const expand = (pattern: string): string[] =>
    Object.keys(env).filter((name) => name.startsWith(pattern.slice(0, -1)) && !isIncidental(name));
  const names = variables.flatMap((name) => (name.endsWith("*") ? expand(name) : name)).sort();
  return new Map(names.flatMap((name) => (typeof env[name] === "string" ? [[name, env[name]] as const] : [])));
}

/** The names of those of the variables whose values differ between two environments. */
export function differingVariables(variables: string[], one: NodeJS.ProcessEnv, other: NodeJS.ProcessEnv): string[] {
  const [first, second] = [valuesIn(variables, one), valuesIn(variables, other)];
  return [...new Set([...first.keys(), ...second.keys()])]
    .filter((name) => first.get(name) !== second.get(name))
    .sort();
}
