// Entry point of fetch-jdtls.sh and of npm's `prepare`.
import { messageOf } from "./base/errors.js";
import { fetchJdtls } from "./jdtls/fetch.js";
import { pin, vendoredArchive } from "./jdtls/pin.js";

try {
  await fetchJdtls({ pin, archive: vendoredArchive, report: console.error });
} catch (error) {
  console.error(messageOf(error));
  // Whoever brings their own jdtls can do without ours.
  process.exitCode = process.env.JDTLS_HOME || process.env.JDTLS_COMMAND ? 0 : 1;
}
