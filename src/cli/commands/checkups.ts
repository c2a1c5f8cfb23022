import { once } from "node:events";
import { existsSync, mkdtempSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Config } from "../../base/config.js";
import { allDaemons, findDaemon } from "../../base/discovery.js";
import { codeOf } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { privateFolder, roomAt } from "../../base/folders.js";
import { chooseJdks } from "../../base/jdks.js";
import { productName, productVersion } from "../../base/package.js";
import { isWindows, programsOnPath } from "../../base/processes.js";
import { shell } from "../../base/shell.js";
import { currentToken, tokenFile } from "../../base/token.js";
import { count, some } from "../../base/words.js";
import { jdtlsHome } from "../../jdtls/install.js";
import { pin } from "../../jdtls/pin.js";
import { ask, linkTo } from "../daemons/ask.js";
import { stopDaemon } from "../daemons/control.js";
import { removeLeftovers } from "../daemons/leftovers.js";
import { findingsOf } from "./check.js";

/** The result of one check. It has a remedy only if the check failed. */
export interface CheckupResult {
  found: string;
  remedy?: string;
}

interface Checkup {
  name: string;
  /** Checks that must have passed. */
  needs?: string[];
  /** The remedy to print if `run` throws. */
  remedy: string;
  run: (config: Config, deadline: AbortSignal) => Promise<CheckupResult> | CheckupResult;
}

const oldestNode = 20;
const leastFreeMb = 500;
const otherHome = "or set JAVA_LSP_MCP_HOME to another folder.";

export const checkups: Checkup[] = [
  { name: "Node", remedy: `Install Node ${oldestNode} or later.`, run: node },
  { name: "JDKs", remedy: "Install a JDK 21 or later, or correct the setting that is named.", run: jdks },
  { name: "cache", remedy: `Make the folder writable and free some space, ${otherHome}`, run: cache },
  { name: "jdtls", needs: ["cache"], remedy: "Install the package again, or correct the setting.", run: jdtls },
  { name: "token", remedy: `Run "${productName} token --rotate", ${otherHome}`, run: token },
  { name: "port", remedy: "Set JAVA_LSP_MCP_HOST and JAVA_LSP_MCP_PORT to an address that you may use.", run: port },
  {
    name: "import",
    needs: ["Node", "JDKs", "cache", "jdtls", "token"],
    remedy: `Remove the cause above, then run "${productName} call java_restart clean=true".`,
    run: projectImport,
  },
];

function node(): CheckupResult {
  const found = `${process.version}, running ${productName} ${productVersion}`;
  if (parseInt(process.versions.node, 10) < oldestNode) throw new Error(found);
  return { found };
}

function jdks({ settings }: Config): CheckupResult {
  const { server, project, installed } = chooseJdks(settings);
  const role = (home: string): string =>
    (home === server.home ? ", runs jdtls" : "") + (home === project?.home ? ", for the project" : "");
  return { found: installed.map(({ major, home }) => `Java ${major} at ${home}${role(home)}`).join("\n") };
}

async function cache({ folders }: Config): Promise<CheckupResult> {
  for (const folder of [folders.state, folders.cache]) {
    remove(mkdtempSync(join(privateFolder(folder), "probe-")));
  }
  const cleaned = await removeLeftovers(folders);
  const { freeMb } = roomAt(folders.cache);
  const removed = `\nremoved the cache of ${count(cleaned.length, "deleted root")}: ${some(cleaned)}`;
  const found = `${folders.cache}, ${freeMb} MB free${cleaned.length > 0 ? removed : ""}`;
  return { found, remedy: freeMb < leastFreeMb ? `Free ${leastFreeMb} MB there, ${otherHome}` : undefined };
}

async function jdtls(config: Config): Promise<CheckupResult> {
  const { JDTLS_COMMAND: command, JDTLS_HOME: home } = config.settings;
  if (!command) return { found: `${home ? "JDTLS_HOME" : pin.version} at ${await jdtlsHome(config)}` };
  if (existsSync(command) || programsOnPath(command).length > 0) return { found: `JDTLS_COMMAND ${command}` };
  return {
    found: `JDTLS_COMMAND ${command} does not exist.`,
    remedy: "Correct it, or unset it for the bundled jdtls.",
  };
}

function token(config: Config): CheckupResult {
  currentToken(config);
  if (config.settings.JAVA_LSP_MCP_TOKEN) return { found: "from the setting JAVA_LSP_MCP_TOKEN" };
  const file = tokenFile(config.folders);
  if (!isWindows && statSync(file).mode & 0o077) throw new Error(`Other users have access to ${file}.`);
  return { found: file };
}

async function port({ folders, settings }: Config): Promise<CheckupResult> {
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_PORT: port } = settings;
  const ours = allDaemons(folders).find(({ url }) => new URL(url).port === String(port));
  if (ours) return { found: `${port} is in use by the daemon for ${ours.root}` };
  const probe = createServer();
  try {
    await once(probe.listen(port, host), "listening");
    return { found: port === 0 ? `any free one on ${host}` : `${host}:${port} is free` };
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    const remedy = 'Give "serve" another with --port or JAVA_LSP_MCP_PORT. Other commands pick a free one.';
    return { found: `${host}:${port} is taken by another program.`, remedy };
  } finally {
    probe.close();
  }
}

/** Imports the project. If that starts a daemon, the daemon is stopped again. */
async function projectImport(config: Config, deadline: AbortSignal): Promise<CheckupResult> {
  const { folders, root } = config;
  const before = findDaemon(folders, root);
  try {
    const link = linkTo(config, "json", deadline);
    const { items, warnings: doubts } = await findingsOf(link, {}, deadline);
    // Compile errors add warnings that are not about the import, so the import's own are read from java_status.
    const status = items.length > 0 ? await ask(link, "java_status", {}, deadline) : undefined;
    const warnings = status ? (status.structuredContent?.warnings ?? []) : doubts;
    const listed = items.length > 0 ? ` ("${shell.line([productName, "check", root])}" lists them)` : "";
    if (warnings.length === 0) return { found: `complete, with ${count(items.length, "compile error")}${listed}` };
    const remedy = "See that the project's own build works here; docs/projects.md covers each cause.";
    return { found: warnings.join("\n"), remedy };
  } finally {
    const after = findDaemon(folders, root);
    if (!before && after?.background) await stopDaemon(folders, after);
  }
}
