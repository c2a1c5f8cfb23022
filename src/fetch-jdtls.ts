// Entry point of fetch-jdtls.sh and of npm's `prepare`.
import { messageOf } from "./base/errors.js";
import { prebuildBundle } from "./jdtls/bundle.js";
import { fetchJdtls, fetchLombok } from "./jdtls/fetch.js";
import { lombokPin, pin, vendoredArchive, vendoredLombok } from "./jdtls/pin.js";

try {
  await fetchJdtls({ pin, archive: vendoredArchive, report: console.error });
} catch (error) {
  console.error(messageOf(error));
  // Whoever brings their own jdtls can do without ours.
  process.exitCode = process.env.JDTLS_HOME || process.env.JDTLS_COMMAND ? 0 : 1;
}

// Only projects that use Lombok need it, and they try again when they are imported.
await fetchLombok(lombokPin, vendoredLombok).catch((error: unknown) => console.error(messageOf(error)));

// There may be no JDK yet. The daemon then makes the bundle itself, and reports what fails.
await prebuildBundle().catch(() => undefined);
