import { join } from "node:path";
import { packageFolder } from "../../base/package.js";

/** The path of one of our Gradle init scripts. */
export function gradleScript(name: "model" | "fetch" | "plan" | "tests"): string {
  return join(packageFolder, "src", "jvm", "gradle", `${name}.gradle`);
}
