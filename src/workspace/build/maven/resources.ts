import { readFileSync } from "node:fs";
import { extname, resolve } from "node:path";
import iconv from "iconv-lite";
import type { ResourceCopy, ResourceFilter } from "../launch.js";
import { quoteRegExp } from "../launch.js";
import type { ReportedSet } from "../report.js";
import { Configuration, type MavenRuntime } from "./configuration.js";

/** What maven-resources-plugin copies among a compile step's classes. */
export function mavenCopies(maven: MavenRuntime, { test, output }: ReportedSet): ResourceCopy[] {
  const step = maven.steps.find(({ goal }) => goal === (test ? "testResources" : "resources"));
  const given = new Configuration(step?.configuration);
  const usual = given.at("useDefaultDelimiters").text === "false" ? [] : ["${*}", "@"];
  const base = maven.properties["project.basedir"] ?? "";
  const filter: ResourceFilter = {
    values: { basedir: base, ...maven.properties },
    files: [...maven.filters, ...given.at("filters").list].map((file) => resolve(base, file)),
    delimiters: [...given.at("delimiters").list, ...usual].map((each) =>
      each.includes("*") ? each.split("*") : [each, each],
    ),
    escape: given.at("escapeString").text,
    encoding: given.at("encoding").text ?? "UTF-8",
    except: ["jpg", "jpeg", "gif", "bmp", "png", "ico", ...given.at("nonFilteredFileExtensions").list],
  };
  return (test ? maven.testResources : maven.resources).map(
    ({ from, targetPath, including, excluding, isFiltered }) => ({
      ...{ from, including, excluding },
      to: resolve(output, targetPath ?? ""),
      filter: isFiltered ? filter : undefined,
    }),
  );
}

export function propertiesIn(text: string): Record<string, string> {
  const lines = text.replace(/\\\r?\n\s*/g, "").matchAll(/^[ \t]*([^#!\s][^\s=:]*)[ \t]*[=:]?[ \t]*(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name!, value!.trimEnd()]));
}

/** A resource as Maven would write it. An expression without a value stays, as it does there. */
export function filtered(
  path: string,
  content: Buffer,
  filter: ResourceFilter,
  relocate: (value: string) => string,
): Buffer {
  if (filter.except.includes(extname(path).slice(1).toLowerCase())) return content;
  const values = new Map([
    ...filter.files.flatMap((file) => Object.entries(propertiesIn(readFileSync(file, "latin1")))),
    ...Object.entries(process.env).map(([name, value]): [string, string] => [`env.${name}`, value ?? ""]),
    ...Object.entries(filter.values),
  ]);
  const names = `(?:${[...values.keys()].map(quoteRegExp).join("|")})`;
  const forms = filter.delimiters.map(
    ([open = "", close = ""]) => `${quoteRegExp(open)}(${names})${quoteRegExp(close)}`,
  );
  const pattern = new RegExp(`(${filter.escape ? quoteRegExp(filter.escape) : "(?!)"})?(?:${forms.join("|")})`, "g");
  // The text is read byte for byte, so that only the expressions change.
  const text = content.toString("latin1").replace(pattern, (whole: string, escape: string | undefined, ...rest) => {
    const name = (rest as (string | undefined)[]).find((each) => each !== undefined)!;
    return escape
      ? whole.slice(escape.length)
      : iconv.encode(relocate(values.get(name)!), filter.encoding).toString("latin1");
  });
  return Buffer.from(text, "latin1");
}
