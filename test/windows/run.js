// `npm run test:windows -- [vitest's arguments]` runs the tests with Windows builds of Node and the JDK. On Windows those
// are the installed ones. Elsewhere they run under Wine, in a copy of the repository. docs/development.md has the settings.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { repository } from "../support/files.js";
import { isWindows } from "../support/platform.js";

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--reporter=verbose", ...process.argv.slice(2)];

/** The certificates that Debian's Java trusts. */
const trusted = "/etc/ssl/certs/java/cacerts";

function required(name, what) {
  if (process.env[name]) return resolve(process.env[name]);
  console.error(`Set ${name} to ${what}. docs/development.md says more.`);
  process.exit(2);
}

/** Wine has the whole file system as drive Z. */
function onDriveZ(path) {
  return `Z:${path.replaceAll("/", "\\")}`;
}

function linkOnce(target, path) {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) fs.symlinkSync(target, path);
}

/** The copy has the Windows builds of the packages that vitest needs. */
function copyRepository(copy) {
  const lock = (folder) =>
    fs.existsSync(join(folder, "package-lock.json")) && fs.readFileSync(join(folder, "package-lock.json"), "utf8");
  const isInstalled = lock(copy) === lock(repository) && fs.existsSync(join(copy, "node_modules"));
  for (const name of fs.readdirSync(repository).filter((each) => !/^(node_modules|\.git)$/.test(each))) {
    fs.rmSync(join(copy, name), { recursive: true, force: true });
    fs.cpSync(join(repository, name), join(copy, name), { recursive: true, dereference: true });
  }
  const install = ["ci", "--os=win32", "--cpu=x64", "--ignore-scripts", "--no-audit", "--no-fund"];
  if (!isInstalled) execFileSync("npm", install, { cwd: copy, stdio: "inherit" });
}

/** vitest's bundler takes random numbers from a library that Wine 8 lacks. This one only points to an older function. */
function addRandomNumbers(prefix) {
  const library = join(prefix, "drive_c/windows/system32/bcryptprimitives.dll");
  if (fs.existsSync(library)) return;
  const definition = join(prefix, "bcryptprimitives.def");
  fs.writeFileSync(definition, "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n");
  execFileSync("x86_64-w64-mingw32-ld", ["--shared", "--entry=0", "-o", library, definition]);
}

async function underWine() {
  const node = required("WINDOWS_NODE", "the folder of a node.exe");
  const jdk = required("WINDOWS_JAVA_HOME", "a JDK 17 for Windows, since Gradle crashes Wine on later ones");
  const serverJdk = required("WINDOWS_JAVA_HOME_21", "a JDK 21 for Windows");
  const folder = resolve(process.env.WINDOWS_FOLDER ?? join(tmpdir(), "java-lsp-mcp-wine"));
  const [prefix, copy, drive, log, security] = ["prefix", "repository", "drive", "log", "security"].map((name) =>
    join(folder, name),
  );
  fs.mkdirSync(drive, { recursive: true });
  copyRepository(copy);
  // Java's usual source of random numbers lists the network interfaces, which crashes under Wine 8.
  fs.writeFileSync(security, "security.provider.1=SunMSCAPI\nsecurity.provider.12=SUN\nkeystore.type=jks\n");
  const options = [
    `-Djava.security.properties=${onDriveZ(security)}`,
    "-XX:-PrintWarnings",
    "-XX:ActiveProcessorCount=2",
  ];
  const more = process.env.WINDOWS_PATH?.split(delimiter) ?? [];
  const env = {
    HOME: homedir(),
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree=;mshtml=",
    WINEPATH: [node, join(jdk, "bin"), ...more].map(onDriveZ).join(";"),
    JAVA_HOME: onDriveZ(jdk),
    JAVA_HOME_21: onDriveZ(serverJdk),
    JAVA_TOOL_OPTIONS: [
      ...options,
      ...(fs.existsSync(trusted) ? [`-Djavax.net.ssl.trustStore=${onDriveZ(trusted)}`] : []),
    ].join(" "),
    TEST_OTHER_DRIVE: "D:\\",
    TEST_UNDER_WINE: "1",
  };
  if (!fs.existsSync(prefix)) execFileSync("wine", ["winecfg", "-v", "win10"], { env, stdio: "ignore" });
  addRandomNumbers(prefix);
  linkOnce(drive, join(prefix, "dosdevices", "d:"));
  linkOnce(join(homedir(), ".m2"), join(prefix, "drive_c", "users", userInfo().username, ".m2"));
  // Node cannot write to a pipe of Unix there.
  const output = fs.openSync(log, "w");
  const child = spawn("wine", [join(node, "node.exe"), ...vitest], {
    cwd: copy,
    env,
    stdio: ["ignore", output, output],
  });
  const follower = spawn("tail", ["-n", "+1", "-f", `--pid=${child.pid}`, log], { stdio: "inherit" });
  const [[code]] = await Promise.all([once(child, "exit"), once(follower, "exit")]);
  return code;
}

async function natively() {
  const [code] = await once(spawn(process.execPath, vitest, { cwd: repository, stdio: "inherit" }), "exit");
  return code;
}

process.exitCode = (await (isWindows ? natively() : underWine())) ?? 1;
