import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { changedSince } from "../../dist/files/revisions.js";
import { commitAll, git, project, scratch, write } from "../support/files.js";
import { lacksGitShell } from "../support/platform.js";

const paths = async (root, base?) => (await changedSince(root, base)).map(({ path }) => path);
const withFiles = ["-c", "protocol.file.allow=always"];

function addIgnoredSubmodule(root, name, origin, ignore) {
  git(root, ...withFiles, "submodule", "add", "-q", origin, name);
  git(root, "config", "-f", ".gitmodules", `submodule.${name}.ignore`, ignore);
  return commitAll(root);
}

test.skipIf(lacksGitShell()).each(["dirty", "all"])(
  "edits show in submodules with ignore = %s, at any depth",
  async (ignore) => {
    const inner = commitAll(project({ "n.txt": "1" }));
    const middle = addIgnoredSubmodule(commitAll(project({ "m.txt": "1" })), "inner", inner, ignore);
    const root = addIgnoredSubmodule(commitAll(project({ "r.txt": "1" })), "middle", middle, ignore);
    git(root, ...withFiles, "submodule", "update", "-q", "--init", "--recursive");
    expect(await paths(root)).toEqual([]);
    write(root, { "middle/inner/n.txt": "2" });
    expect(await paths(root)).toEqual(["middle/inner/n.txt"]);
    write(root, { "middle/m.txt": "2" });
    expect(await paths(root)).toEqual(["middle/inner/n.txt", "middle/m.txt"]);
  },
);

test.each([
  ["core.autocrlf", (root) => git(root, "config", "core.autocrlf", "true")],
  [".gitattributes", (root) => commitAll(write(root, { ".gitattributes": "*.txt text eol=crlf\n" }))],
])("line endings that %s converts are no change", async (_name, configure) => {
  const root = commitAll(project({ "sub/a.txt": "1\n2\n", "sub/b.txt": "1\n2\n", "sub/c.txt": "1\n2\n" }));
  configure(root);
  git(root, "tag", "start");
  commitAll(write(root, { "sub/a.txt": "1\r\n3\r\n" }));
  write(root, { "sub/a.txt": "1\r\n2\r\n", "sub/b.txt": "1\r\n2\r\n", "sub/c.txt": "1\r\n4\r\n" });
  const changed = await changedSince(`${root}/sub`, "start");
  expect(changed.map(({ path }) => path)).toEqual(["c.txt"]);
  expect(String(await changed[0].before())).toBe("1\r\n2\r\n");
});

test("a file that was committed and deleted since the base is no change", async () => {
  const root = commitAll(project({ "a.txt": "1" }));
  git(root, "tag", "start");
  write(commitAll(write(root, { "b.txt": "1" })), { "a.txt": null, "b.txt": null });
  expect(await paths(root, "start")).toEqual(["a.txt"]);
});

test.skipIf(lacksGitShell())("a shallow clone refuses a base until it has the merge base", async () => {
  const origin = commitAll(project({ "a.txt": "1" }));
  git(origin, "branch", "feature");
  commitAll(write(origin, { "a.txt": "2" }));
  git(origin, "checkout", "-q", "feature");
  commitAll(write(origin, { "b.txt": "1" }));
  const clone = scratch();
  git(clone, "clone", "-q", "--depth=1", "--no-single-branch", pathToFileURL(origin).href, ".");
  await expect(paths(clone, "origin/main")).rejects.toThrow(/shallow clone has no merge base/);
  expect(await paths(clone)).toEqual([]);
  git(clone, "fetch", "-q", "--unshallow");
  expect(await paths(clone, "origin/main")).toEqual(["b.txt"]);
});
