/**
 * The steps of a build that a direct test run is known to be true to. A step that is in none of these lists sends the
 * tests through the build tool, so a missing entry costs time and never gives a wrong result.
 */

const formatters =
  "spotless|formatter|impsort|sortpom|spring-javaformat|fmt|prettier|license|tidy|editorconfig|whitespace";

/** Maven steps, as `plugin:goal@execution`, that check the code. They do not bear on a test, and are not run. */
const checksOfMaven = [
  "(maven-(checkstyle|pmd|jdeps)|apache-rat|spotbugs-maven|findbugs-maven)-plugin:.*",
  "(animal-sniffer|modernizer|japicmp|revapi|clirr)-maven-plugin:.*",
  "forbiddenapis:.*",
  "maven-dependency-plugin:analyze.*",
  `(${formatters})-maven-plugin:(check|validate|verify).*`,
];

/** Those that format sources, write reports, or only serve packaging. They are not run either. */
const skippedByMaven = [
  `(${formatters})-maven-plugin:.*`,
  "maven-(javadoc|source|jar|site|clean|gpg|install|deploy|artifact)-plugin:.*",
  "(spdx|moditect|asciidoctor|versions|git-build-hook|githook|central-publishing)-maven-plugin:.*",
  "jacoco-maven-plugin:(report|merge).*",
  // The stubs stand for Groovy sources while javac runs.
  "gmavenplus-plugin:(generate|remove)(Test)?Stubs@.*",
  "spring-boot-maven-plugin:repackage@.*",
  "maven-failsafe-plugin:verify@.*",
  "native-maven-plugin:add-reachability-metadata@.*",
  // The parent pom of Apache Commons copies its licence into the Javadoc with this.
  "maven-antrun-plugin:run@javadoc\\.resources",
];

/** Maven steps that run for real when the plan is made. What they make does not depend on the code of a method. */
const runByMaven = [
  "maven-(resources|remote-resources|enforcer|toolchains)-plugin:.*",
  "(properties|directory|buildnumber|flatten|cyclonedx|templating|git-commit-id)-maven-plugin:.*",
  "git-commit-id-plugin:.*",
  "(gmavenplus-plugin:add\\w*Sources|scala-maven-plugin:add-source)@.*",
  "build-helper-maven-plugin:(?!reserve-network-port).*",
  "maven-dependency-plugin:(properties|build-classpath)@.*",
  "jacoco-maven-plugin:prepare-agent.*",
  "spring-boot-maven-plugin:build-info@.*",
  "quarkus-maven-plugin:(generate-code|generate-code-tests|prepare|prepare-tests)@.*",
  "micronaut-maven-plugin:(graalvm-resources|validate-test-configuration|validate-configuration)@.*",
  "(maven-bundle-plugin:manifest|bnd-maven-plugin:bnd-process)@.*",
  "(antlr[34]?|protobuf|openapi-generator|avro|jaxb2?|javacc|jflex|modello|jsonschema2pojo)-maven-plugin:.*",
];

/** The classes of Gradle tasks, in the same three senses. */
const checksOfGradle = [
  "org\\.gradle\\.api\\.plugins\\.quality\\..*",
  "com\\.diffplug\\.gradle\\.spotless\\..*",
  "io\\.spring\\.javaformat\\.gradle\\..*",
];

const skippedByGradle = [
  "org\\.gradle\\.testing\\.jacoco\\.tasks\\.JacocoReport",
  "org\\.jetbrains\\.kotlin\\.gradle\\.plugin\\.diagnostics\\..*",
];

const runByGradle = [
  "org\\.gradle\\.language\\.jvm\\.tasks\\.ProcessResources",
  "org\\.gradle\\.api\\.tasks\\.(WriteProperties|bundling\\.Jar)",
  "org\\.gradle\\.jvm\\.tasks\\.Jar",
  "org\\.gradle\\.api\\.plugins\\.antlr\\.AntlrTask",
  "org\\.springframework\\.boot\\.gradle\\.tasks\\.buildinfo\\.BuildInfo",
  "io\\.quarkus\\.gradle\\.tasks\\.Quarkus(GenerateCode|ApplicationModelTask)",
  "com\\.google\\.protobuf\\.gradle\\.(GenerateProtoTask|ProtobufExtract)",
  "org\\.openapitools\\.generator\\.gradle\\.plugin\\.tasks\\.GenerateTask",
  "com\\.gorylenko\\.GenerateGitPropertiesTask",
];

/** What plugins add to a task with doFirst. Those of a Test task run before it is described. */
const gradleActions = [
  "org\\.gradle\\.testing\\.jacoco\\..*",
  "org\\.springframework\\.boot\\.gradle\\.plugin\\..*",
  "io\\.quarkus\\.gradle\\.actions\\.BeforeTestAction",
];

export const knownSteps = {
  maven: { check: checksOfMaven.join("|"), skip: skippedByMaven.join("|"), run: runByMaven.join("|") },
  gradle: {
    check: checksOfGradle.join("|"),
    skip: skippedByGradle.join("|"),
    run: runByGradle.join("|"),
    actions: gradleActions.join("|"),
  },
};
