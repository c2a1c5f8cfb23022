import { delimiter } from "node:path";
import { levelOf } from "../base/levels.js";

/** A command line of javac, with the parts set aside that we supply in our own way. */
export interface JavacArguments {
  options: string[];
  classPath: string[];
  /** Undefined where the build names none. */
  processorPath: string[] | undefined;
  encoding: string | undefined;
}

const setAside: Record<string, "classPath" | "processorPath" | "encoding" | "dropped"> = {
  "-classpath": "classPath",
  "-cp": "classPath",
  "--class-path": "classPath",
  "-processorpath": "processorPath",
  "--processor-path": "processorPath",
  "--processor-module-path": "processorPath",
  "-encoding": "encoding",
  ...Object.fromEntries(
    "-d -s -h -sourcepath --source-path -Xmaxerrs -Xmaxwarns --module-version"
      .split(" ")
      .map((name) => [name, "dropped"]),
  ),
};

export function parseArguments(line: string[]): JavacArguments {
  const given: Record<string, string | undefined> = {};
  const options: string[] = [];
  // Builds pass "--name=value" and "--name value" alike.
  const words = line.flatMap((word) => /^(--(?!should-stop|diags|debug)[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]);
  for (let index = 0; index < words.length; index++) {
    const word = words[index]!;
    if (Object.hasOwn(setAside, word)) given[setAside[word]!] = words[++index];
    else if (word && !word.startsWith("-J") && word !== "-verbose") options.push(word);
  }
  const entries = (path: string | undefined): string[] | undefined => path?.split(delimiter).filter(Boolean);
  return {
    options,
    classPath: entries(given.classPath) ?? [],
    processorPath: entries(given.processorPath),
    encoding: given.encoding,
  };
}

export function valuesOf(options: string[], ...names: string[]): string[] {
  return options.filter((_, index) => names.includes(options[index - 1] ?? ""));
}

const levelOptions = ["--release", "-source", "--source", "-target", "--target"];

export function levelIn(options: string[]): number | undefined {
  const version = valuesOf(options, "--release").at(-1) ?? valuesOf(options, "-source", "--source").at(-1);
  return version === undefined ? undefined : levelOf(version) || undefined;
}

function setsLevel(option: string, index: number, options: string[]): boolean {
  return levelOptions.includes(option) || levelOptions.includes(options[index - 1] ?? "");
}

export function levelOptionsIn(options: string[]): string[] {
  return options.filter(setsLevel);
}

export function withoutLevel(options: string[]): string[] {
  return options.filter((option, index) => !setsLevel(option, index, options));
}

/** Whether javac looks for processors on the class path. From Java 23 on it must be asked to. */
export function searchesClassPath(options: string[], jdk: number): boolean {
  return (
    !options.includes("-proc:none") && (jdk < 23 || options.some((each) => /^-(proc:|processor$|A|Xplugin)/.test(each)))
  );
}
