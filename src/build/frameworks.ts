import { basename } from "node:path";

export type Framework = "platform" | "junit4" | "testng";

/** The class in src/jvm/<framework> that drives each. */
export const drivers: Record<Framework, string> = {
  platform: "javalspmcp.PlatformTests",
  junit4: "javalspmcp.JUnit4Tests",
  testng: "javalspmcp.TestNgTests",
};

/** The jars that each driver is compiled against. */
const apis: Record<Framework, RegExp> = {
  platform: /^(junit-platform-|junit-jupiter-api|opentest4j|apiguardian|jspecify)/,
  junit4: /^(junit(-dep)?([-_]?4.*)?|org\.junit_4.*)\.jar$/,
  testng: /^testng\b/,
};

export function apiJars(framework: Framework, classPath: string[]): string[] {
  return classPath.filter((file) => apis[framework].test(basename(file)));
}

export function versionOn(classPath: string[], artifact: string): string | undefined {
  return classPath.flatMap((file) => new RegExp(`^${artifact}-(\\d.*)\\.jar$`).exec(basename(file))?.[1] ?? [])[0];
}

/** The frameworks of a plain folder, which has no build to ask. */
export function frameworksOn(classPath: string[]): Framework[] {
  const has = (name: RegExp): boolean => classPath.some((file) => name.test(basename(file)));
  if (has(/^junit-(platform|jupiter)-/) && !has(/^junit-platform-runner/)) return ["platform"];
  return (["testng", "junit4"] as const).filter((each) => has(apis[each]));
}

/** What a plain folder lacks to run on the JUnit Platform, in the versions that fit its jars. */
export function platformJars(classPath: string[]): string[] {
  const jupiter = versionOn(classPath, "junit-jupiter-api");
  const platform = versionOn(classPath, "junit-platform-commons") ?? jupiter?.replace(/^5/, "1");
  if (!platform || versionOn(classPath, "junit-platform-console-standalone")) return [];
  const needsVintage = jupiter && apiJars("junit4", classPath).length > 0;
  const wanted = [
    ...["launcher", "engine", "commons"].map((name) => `org.junit.platform:junit-platform-${name}:${platform}`),
    ...(jupiter ? [`org.junit.jupiter:junit-jupiter-engine:${jupiter}`] : []),
    ...(needsVintage ? [`org.junit.vintage:junit-vintage-engine:${jupiter}`] : []),
    "org.opentest4j:opentest4j:1.3.0",
  ];
  return wanted.filter((each) => !versionOn(classPath, each.split(":")[1]!));
}
