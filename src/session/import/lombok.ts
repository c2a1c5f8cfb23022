import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { privateFolder } from "../../base/folders.js";
import type { ImportFault } from "../../build/module.js";
import { fetchLombok } from "../../jdtls/fetch.js";
import { lombokPin, vendoredLombok } from "../../jdtls/pin.js";

/**
 * Lombok works by patching the compiler from a Java agent. The agent must suit jdtls and its JVM, so it is the pinned
 * release whichever one the project builds with.
 */
export async function lombokAgent(cacheFolder: string): Promise<{ jvmArgs: string[]; faults: ImportFault[] }> {
  const jar = existsSync(vendoredLombok) ? vendoredLombok : join(privateFolder(cacheFolder), basename(vendoredLombok));
  try {
    await fetchLombok(lombokPin, jar);
    return { jvmArgs: [`-javaagent:${jar}`], faults: [] };
  } catch (error) {
    const message = `The members that Lombok generates are unknown. Put Lombok ${lombokPin.version} at ${jar} and call java_restart. ${messageOf(error)}`;
    return { jvmArgs: [], faults: [{ message, affectsOnlyJdtls: true }] };
  }
}
