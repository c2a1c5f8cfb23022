/**
 * Finds the text in a pom that sets a version. Maven reports the `<version>` element that decides. From there, a property
 * is followed through the module's poms, and an element in someone else's pom leads to the parent or BOM that brings it.
 */
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { uniqueBy } from "../../base/collections.js";
import { textIn } from "../../base/files.js";
import { elementsAt, textsAt } from "../../base/xml.js";
import type { ReportedLibrary, ReportedPom, ReportedProject } from "../invocation/report.js";
import { around, placeAt, versionAt, type BuildFiles, type VersionOrigin, type VersionPlace } from "./place.js";

interface Pom extends ReportedPom {
  /** Absent for a pom from a repository. */
  path: string | undefined;
  text: string;
  root: XmlElement;
}

/** An element with an artifactId and a version: a dependency, a parent, a plugin or a processor's path. */
interface Declaration {
  pom: Pom;
  name: string;
  element: XmlElement;
  version: XmlElement;
}

const withoutVersion = (id: string): string => id.slice(0, id.lastIndexOf(":"));

export class MavenPlaces {
  private readonly parsed = new Map<string, Pick<Pom, "path" | "text" | "root">>();

  constructor(
    private readonly files: BuildFiles,
    private readonly projects: ReportedProject[],
  ) {}

  /** Undefined for a library whose version is the one that another library asks for. */
  originOf(project: ReportedProject, { name, version, setAt }: ReportedLibrary): VersionOrigin | undefined {
    if (!setAt) return undefined;
    const chain = this.chainOf(project);
    if (chain.length < project.poms!.length && !chain.some(({ id }) => id === setAt.pom))
      return { setBy: `line ${setAt.line} of ${setAt.pom}` };
    // A BOM that is a module of the build has properties of its own.
    const own = [project, ...this.projects]
      .map((each) => this.chainOf(each))
      .find((poms) => poms.some(({ id, file }) => id === setAt.pom || (file && file === setAt.file)));
    const pom = own?.find(({ id, file }) => id === setAt.pom || file === setAt.file);
    const declaration = pom && nearest(this.declarationsIn(pom, own!), name, setAt);
    const origin = declaration && this.follow(declaration.pom, declaration.version, own!);
    if (
      origin?.place &&
      !/^([[(]|LATEST|RELEASE)/.test(origin.place.value) &&
      versionAt(origin.place) !== version &&
      this.isAsRead(origin.place)
    )
      return {
        setBy: `a property that settings.xml or the command line gives, in place of ${origin.place.path}:${origin.place.line}`,
      };
    if (origin?.place || pom?.path !== undefined) return origin ?? { setBy: `${pom!.path}:${setAt.line}` };
    return this.managerOf(setAt.pom, chain, version, origin);
  }

  /** The places of a parent, a BOM, a plugin or a managed library that no module depends on. */
  originsByName(library: string): VersionOrigin[] {
    const origins = this.projects.flatMap((project) => {
      const chain = this.chainOf(project);
      const isLocalParent = ({ element }: Declaration): boolean =>
        element.name === "parent" && chain.some(({ id, path }) => path !== undefined && withoutVersion(id) === library);
      return chain
        .filter(({ path }) => path !== undefined)
        .flatMap((pom) => this.declarationsIn(pom, chain))
        .filter((each) => each.name === library && !isLocalParent(each))
        .map(({ pom, version }) => this.follow(pom, version, chain));
    });
    return uniqueBy(origins, (origin) => JSON.stringify(origin));
  }

  /** False once an earlier step of the same change has edited the file. */
  private isAsRead({ path }: VersionPlace): boolean {
    const file = this.projects.flatMap(({ poms = [] }) => poms).find((pom) => this.read(pom.file)?.path === path)?.file;
    return textIn(file!).replace(/^\uFEFF/, "") === this.files.text(path);
  }

  /** The origin of a version that the pom `source`, which is not the project's, manages. */
  private managerOf(source: string, chain: Pom[], version: string, inner: VersionOrigin | undefined): VersionOrigin {
    const imports = chain
      .flatMap((pom) => this.declarationsIn(pom, chain))
      .filter(({ element }) => textsAt(element, "scope")[0] === "import")
      .map((each) => ({ ...each, ...this.follow(each.pom, each.version, chain) }));
    const top = chain.findLast(({ path }) => path !== undefined)!;
    const parents = this.declarationsIn(top, chain)
      .filter(({ element }) => element.name === "parent")
      .map((each) => ({ ...each, ...this.follow(top, each.version, chain) }));
    const direct = imports.find(({ name }) => name === withoutVersion(source));
    const isInherited = chain.some(({ id }) => id === source) || (direct && direct.pom.path === undefined);
    const candidates = direct?.place
      ? [direct]
      : isInherited
        ? parents
        : [...imports, ...parents].filter(({ place }) => place);
    // One BOM may import another, and Maven does not say which.
    const manager =
      candidates.length === 1 ? candidates[0] : candidates.find(({ place }) => place && versionAt(place) === version);
    const kind = manager?.element.name === "parent" ? "parent" : "BOM";
    const through =
      manager?.place && manager.name !== withoutVersion(source)
        ? `, through the ${kind} ${manager.name}:${versionAt(manager.place)}`
        : "";
    const property = (inner ?? direct)?.setBy?.startsWith("the property") ? ` (${(inner ?? direct)!.setBy})` : "";
    return { place: manager?.place, manager: manager?.name, setBy: `${source}${property}${through}` };
  }

  /** Follows the text of an element through properties, to where the version is spelled out. */
  private follow(pom: Pom, element: XmlElement, chain: Pom[], depth = 0): VersionOrigin {
    const value = element.text.trim();
    if (!value.includes("${")) {
      if (pom.path === undefined) return {};
      const inner = pom.text
        .slice(element.start, element.end)
        .replace(/<!--[^]*?-->/g, (all) => " ".repeat(all.length));
      const at = inner.indexOf(value, inner.indexOf(">"));
      const place = placeAt(pom.path, pom.text, element.start + Math.max(at, 0), value);
      return at < 0 ? { setBy: `${pom.path}:${place.line}` } : { place };
    }
    const [, prefix = "", name, suffix = ""] = /^([^$]*)\$\{([^}]+)\}([^$]*)$/.exec(value) ?? [];
    const definition = name === undefined || depth > 20 ? undefined : propertyIn(chain, name);
    if (!definition) return { setBy: `the expression ${value} in ${pom.path ?? pom.id}` };
    const { place, setBy } = this.follow(definition.pom, definition.element, chain, depth + 1);
    return place
      ? { place: around(place, `property ${name}`, prefix, suffix) }
      : { setBy: setBy ?? `the property ${name}` };
  }

  private declarationsIn(pom: Pom, chain: Pom[]): Declaration[] {
    const valueOf = (text: string): string =>
      text.replace(/\$\{([^}]+)\}/g, (all, name: string) => propertyIn(chain, name)?.element.text.trim() ?? all);
    const visit = (element: XmlElement): Declaration[] => {
      if (element.name === "profile" && !pom.profiles.includes(textsAt(element, "id")[0] ?? "default")) return [];
      const [[artifact], [version]] = [textsAt(element, "artifactId"), elementsAt(element, "version")];
      const [group = "org.apache.maven.plugins"] = textsAt(element, "groupId");
      const own =
        artifact && version && element !== pom.root
          ? [{ pom, name: valueOf(`${group}:${artifact}`), element, version }]
          : [];
      return [...own, ...element.children.flatMap((child) => (child instanceof XmlElement ? visit(child) : []))];
    };
    return visit(pom.root);
  }

  private chainOf({ poms = [] }: ReportedProject): Pom[] {
    return poms.flatMap((pom) => {
      const read = this.read(pom.file);
      return read ? { ...pom, ...read } : [];
    });
  }

  private read(file: string | undefined): Pick<Pom, "path" | "text" | "root"> | undefined {
    if (file === undefined) return undefined;
    if (!this.parsed.has(file)) {
      const path = this.files.pathOf(file);
      try {
        const text = path === undefined ? textIn(file) : this.files.text(path);
        // The parser's offsets count characters, and ours count UTF-16 units. It accepts nothing before the XML declaration.
        const plain = text
          .replace(/[\uD800-\uDFFF\uFFFD]/g, "_")
          .replace(/^\s*<\?xml[^]*?\?>/, (all) => " ".repeat(all.length));
        const root = parseXml(plain, { includeOffsets: true, ignoreUndefinedEntities: true }).root!;
        this.parsed.set(file, { path, text, root });
      } catch {
        return undefined;
      }
    }
    return this.parsed.get(file);
  }
}

/** The definition that wins: that of the nearest pom, and within a pom that of the last active profile. */
function propertyIn(chain: Pom[], name: string): { pom: Pom; element: XmlElement } | undefined {
  for (const pom of chain) {
    const profiles = elementsAt(pom.root, "profiles", "profile").filter((each) =>
      pom.profiles.includes(textsAt(each, "id")[0] ?? "default"),
    );
    const element = [pom.root, ...profiles].flatMap((part) => elementsAt(part, "properties", name)).at(-1);
    if (element) return { pom, element };
  }
  return undefined;
}

/** The declaration of a library whose version lies nearest to the position that Maven gave. */
function nearest(all: Declaration[], name: string, at: { line: number; column: number }): Declaration | undefined {
  const distance = ({ pom, version }: Declaration): number => {
    const lines = pom.text.slice(0, version.start).split(/\r\n?|\n/);
    return Math.abs(lines.length - at.line) * 2 ** 20 + Math.abs(lines.at(-1)!.length + "<version>".length - at.column);
  };
  const fitting = all.filter(
    (each) => each.element.name === "dependency" && (each.name === name || each.name.includes("${")),
  );
  return fitting.map((each) => ({ each, far: distance(each) })).sort((a, b) => a.far - b.far)[0]?.each;
}
