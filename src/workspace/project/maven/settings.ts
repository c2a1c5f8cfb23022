import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { programsOnPath } from "../../../base/processes.js";

export const userSettings: string = join(homedir(), ".m2", "settings.xml");

/** The installed Maven's own settings, where many people keep their mirror and proxy. jdtls's Maven would miss them. */
export function globalSettings(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const installed = programsOnPath("mvn", env).map((program) => dirname(dirname(realpathSync(program))));
  return [env.MAVEN_HOME, env.M2_HOME, ...installed]
    .flatMap((home) =>
      home ? [join(home, "conf", "settings.xml"), join(home, "libexec", "conf", "settings.xml")] : [],
    )
    .find(existsSync);
}

/** jdtls's Maven goes by a switch of its own, whatever the settings and a build's options say. */
export function isOffline(optionFiles: string[]): boolean {
  const textOf = (file: string | undefined): string =>
    file && existsSync(file) ? readFileSync(file, "utf8").replace(/<!--[^]*?-->/g, "") : "";
  return (
    [userSettings, globalSettings()].some((file) => /<offline>\s*true/.test(textOf(file))) ||
    optionFiles.some((file) => /(^|\s)(-o|--offline)(\s|$)/.test(textOf(file)))
  );
}

/** Plugins that ask to be run in an IDE, but add nothing to the sources. Some would rewrite them, or fail without git. */
const skippedGoals: Record<string, string[]> = {
  "org.apache.maven.plugins:maven-resources-plugin": ["resources", "testResources"],
  "org.apache.maven.plugins:maven-remote-resources-plugin": ["process"],
  "org.apache.maven.plugins:maven-checkstyle-plugin": ["check"],
  "org.apache.maven.plugins:maven-enforcer-plugin": ["enforce"],
  "org.apache.rat:apache-rat-plugin": ["check", "rat"],
  "org.apache.felix:maven-bundle-plugin": ["manifest", "bundle"],
  "biz.aQute.bnd:bnd-maven-plugin": ["bnd-process"],
  "org.codehaus.mojo:buildnumber-maven-plugin": ["create", "create-metadata"],
  "org.codehaus.mojo:flatten-maven-plugin": ["flatten"],
  "org.springframework.boot:spring-boot-maven-plugin": ["build-info"],
  "org.cyclonedx:cyclonedx-maven-plugin": ["makeBom", "makeAggregateBom"],
  "io.github.git-commit-id:git-commit-id-maven-plugin": ["revision"],
  "pl.project13.maven:git-commit-id-plugin": ["revision"],
  "io.spring.javaformat:spring-javaformat-maven-plugin": ["apply", "validate"],
  "com.diffplug.spotless:spotless-maven-plugin": ["apply", "check"],
  "net.revelc.code.formatter:formatter-maven-plugin": ["format", "validate"],
  "net.revelc.code:impsort-maven-plugin": ["sort", "check"],
  "com.mycila:license-maven-plugin": ["format", "check"],
  "com.github.eirslett:frontend-maven-plugin": ["install-node-and-npm", "install-node-and-yarn", "npm", "npx", "yarn"],
};

/** In the format of m2e, jdtls's Maven importer. */
export function lifecycleMapping(): string {
  const executions = Object.entries(skippedGoals).map(([plugin, goals]) => {
    const [group, artifact] = plugin.split(":");
    return `<pluginExecution><pluginExecutionFilter><groupId>${group}</groupId><artifactId>${artifact}</artifactId>
<versionRange>[0,)</versionRange><goals>${goals.map((goal) => `<goal>${goal}</goal>`).join("")}</goals>
</pluginExecutionFilter><action><ignore/></action></pluginExecution>`;
  });
  return `<lifecycleMappingMetadata><pluginExecutions>${executions.join("\n")}</pluginExecutions></lifecycleMappingMetadata>`;
}
