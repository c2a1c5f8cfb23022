// `npm run applications -- <folder of checkouts> [name ...]` starts public applications on loopback, and compares
// java_endpoints and java_beans with the lists of the running framework. docs/performance.md describes the method.
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { startDaemon } from "../../test/support/daemon.js";
import { read, repository, scratch, write } from "../../test/support/files.js";
import { useScratch } from "../measure.js";
import { applications } from "./applications.js";
import * as quarkus from "./quarkus.js";
import * as spring from "./spring.js";

/** The tests' own application has the hard cases, and the name `fixture` checks what they expect against Spring. */
const fixture = { framework: "spring", maven: ["-Prunnable"], starts: [[], ["--spring.profiles.active=dev"]] };

const [checkouts, ...names] = process.argv.slice(2);
const unknown = names.find((name) => name !== "fixture" && !Object.hasOwn(applications, name));
if (!checkouts || unknown)
  throw new Error(
    `Give a folder with these checkouts, then any of their names: ${Object.keys(applications).join(", ")}.`,
  );

useScratch("java-lsp-mcp-applications");
const table = [["Application", "Routes", "Requests", "Beans", "Injections", "Wrong", "Missing", "Missing, and said"]];
table.push(table[0].map(() => "---"));
for (const name of names.length > 0 ? names : Object.keys(applications)) {
  console.error(`Comparing ${name}`);
  const application = applications[name] ?? fixture;
  const root = scratch("application");
  cpSync(name === "fixture" ? join(repository, "fixtures/application/shop") : resolve(checkouts, name), root, {
    recursive: true,
  });
  for (const [path, edits] of Object.entries(application.edits ?? {}))
    write(root, { [path]: edits.reduce((text, [from, to]) => text.replace(from, to), read(root, path)) });
  if (application.maven) write(root, { ".mvn/maven.config": application.maven.join("\n") });
  const { prepare, compare } = { spring, quarkus }[application.framework];
  const prepared = prepare(root, application);
  const daemon = await startDaemon(root);
  try {
    const { counts, wrong, missing, announced } = await compare(root, application, daemon, prepared);
    for (const [title, all] of Object.entries({ wrong, missing, announced }))
      for (const each of all) console.error(`  ${title}: ${each}`);
    table.push([name, ...Object.values(counts), wrong.length, missing.length, announced.length]);
    if (wrong.length + missing.length > 0) process.exitCode = 1;
  } finally {
    await daemon.stop();
  }
}
console.log(table.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
