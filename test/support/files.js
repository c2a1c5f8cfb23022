import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { slashed } from "../../dist/base/folders.js";

export const repository = resolve(import.meta.dirname, "../..");

/** Outlives test runs: the unpacked jdtls, the JDK's index and downloads. */
export const sharedCache = join(repository, "node_modules/.cache/java-lsp-mcp");

/** A new folder, which the end of the run removes. */
export function scratch(name = "t") {
  return fs.realpathSync(fs.mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), `${name}-`)));
}

/** Writes files by relative path; null deletes one. */
export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    if (content === null) fs.rmSync(file, { recursive: true });
    else {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
    }
  }
  return root;
}

export function read(root, path) {
  return fs.readFileSync(join(root, path), "utf8");
}

export function edit(root, path, from, to) {
  const before = read(root, path);
  if (!before.includes(from)) throw new Error(`${path} does not hold ${from}`);
  write(root, { [path]: before.replace(from, () => to) });
}

export function project(files) {
  return write(scratch("project"), files);
}

export function copyOf(folder) {
  const root = scratch("project");
  fs.cpSync(folder, root, { recursive: true });
  return root;
}

export function fixture(name) {
  return copyOf(join(repository, "fixtures", name));
}

/** Every entry with its mode and content hash, to show that a tree is unchanged. */
export function snapshot(root) {
  const entries = fs.readdirSync(root, { recursive: true }).sort();
  return Object.fromEntries(
    entries.map((path) => {
      const stats = fs.lstatSync(join(root, path));
      const hash = stats.isFile()
        ? createHash("sha1")
            .update(fs.readFileSync(join(root, path)))
            .digest("hex")
        : "";
      return [slashed(path), `${stats.mode.toString(8)} ${hash}`];
    }),
  );
}

export function javaFiles(root) {
  return fs
    .readdirSync(root, { recursive: true })
    .filter((path) => path.endsWith(".java"))
    .map(slashed)
    .sort();
}

export function git(root, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  return execFileSync("git", [...identity, ...args], { cwd: root, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(root) {
  if (!fs.existsSync(join(root, ".git"))) git(root, "init", "-q", "-b", "main");
  git(root, "add", "-A");
  git(root, "commit", "-q", "-m", "state");
  return root;
}
