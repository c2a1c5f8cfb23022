/**
 * Gives a run's copy a git repository of its own, for the plugins and tests that read one. It has copies of the user's
 * HEAD, references and index, and borrows the objects through git's `alternates`, so whatever is committed or tagged in
 * the copy stays there.
 */
import { dirname, join, relative, resolve } from "node:path";
import { childrenOf } from "../../base/folders.js";
import { git } from "../../files/git.js";
import { stampOf, statOrNothing } from "../../files/stamp.js";
import { contentItem, fileItem, place, type CopyLayout, type Item } from "../jvm/layout.js";
import type { Built } from "./built.js";
import { addFolder } from "./tree.js";

/** Hooks, credentials and the work tree's location are not among these. */
const keptSettings =
  "^(core\\.(repositoryformatversion|autocrlf|eol|filemode|symlinks|ignorecase)|extensions\\.(objectformat|refstorage)" +
  "|remote\\..*\\.(url|fetch)|branch\\..*\\.(remote|merge))$";

interface Location {
  /** The folder of this worktree's HEAD and index, the one with the objects, and the top of the worktree. */
  own: string;
  common: string;
  top: string;
}

export class RepositoryCopy {
  private location: Location | undefined;
  private config: { stamp: string; item: Item } | undefined;

  constructor(private readonly root: string) {}

  /** It adds nothing outside git, or where the repository begins higher up than the copy does. */
  async addTo(layout: CopyLayout, built: Built): Promise<void> {
    if (!this.location || !statOrNothing(this.location.own)) this.location = await this.locate();
    if (!this.location) return;
    const { own, common, top } = this.location;
    const folder = built.placeOf(join(built.mirror.root, relative(this.root, top), ".git"));
    if (folder === undefined) return;
    const indexes = childrenOf(own).filter((file) => /[\\/](HEAD|index|sharedindex\.\w+)$/.test(file));
    const files = [...indexes, ...["packed-refs", "shallow", "info/exclude"].map((name) => join(common, name))];
    for (const file of files) {
      const stats = statOrNothing(file);
      const name = relative(dirname(file) === own ? own : common, file).replaceAll("\\", "/");
      if (stats) place(layout, `${folder}/${name}`, fileItem(file, stats));
    }
    place(layout, `${folder}/refs`, { kind: "folder" });
    for (const name of ["refs", "reftable"]) addFolder(layout, `${folder}/${name}`, join(common, name));
    place(layout, `${folder}/objects/info/alternates`, contentItem(Buffer.from(`${join(common, "objects")}\n`)));
    place(layout, `${folder}/config`, await this.configOf(common));
  }

  private async locate(): Promise<Location | undefined> {
    const said = await git(this.root, ["rev-parse", "--git-dir", "--git-common-dir", "--show-cdup"]).catch(() => "");
    const [own, common, top = ""] = String(said).split(/\r?\n/);
    if (!own || !common) return undefined;
    return { own: resolve(this.root, own), common: resolve(this.root, common), top: resolve(this.root, top) };
  }

  private async configOf(common: string): Promise<Item> {
    const stamp = stampOf(statOrNothing(join(common, "config")));
    if (this.config?.stamp === stamp) return this.config.item;
    const said = await git(this.root, ["config", "--local", "-z", "--get-regexp", keptSettings]).catch(() => "");
    const lines = String(said)
      .split("\0")
      .flatMap((entry) => {
        const [, section, subsection, key, value] = /^(\w+)\.(?:(.*)\.)?(\w+)\n(.*)$/s.exec(entry) ?? [];
        if (!section) return [];
        const heading = subsection === undefined ? section : `${section} ${JSON.stringify(subsection)}`;
        const shown = key === "url" ? value!.replace(/(?<=^https?:\/\/)[^/]*@/, "") : value;
        return [`[${heading}]`, `${key} = ${JSON.stringify(shown)}`, ...(key === "url" ? ["pushurl = ."] : [])];
      });
    this.config = { stamp, item: contentItem(Buffer.from(`${lines.join("\n")}\n`)) };
    return this.config.item;
  }
}
