// Seeded edits of a project's main code and resources, of the kinds that mutation testing uses.
import { tokenize } from "../../dist/java/syntax/tokens.js";
import { git, read } from "../../test/support/files.js";

const swaps = { "==": "!=", "!=": "==", "&&": "||", "||": "&&", "<=": ">", ">=": "<", "+": "-", "-": "+", "<": ">=" };

/** Every edit that can be made in one text, as its start, end and replacement. */
function sitesIn(path, text) {
  const sites = [];
  const add = (start, length, to) => sites.push({ path, start, end: start + length, to });
  if (!path.endsWith(".java")) {
    for (const { index, 0: word } of text.matchAll(/(?<=^[^#\n]*[=(][ '"]*)[A-Za-z]{3,}/gm))
      add(index, word.length, "edited");
    return sites;
  }
  const { texts, starts } = tokenize(text);
  texts.forEach((token, index) => {
    const start = starts[index];
    const operator = /^ (\S+) /.exec(text.slice(start - 1, start + 3))?.[1];
    const statement = /^[\w.]+\([^;{}\n]*\);\n/.exec(text.slice(start, start + 200))?.[0];
    if (Object.hasOwn(swaps, operator ?? "")) add(start, operator.length, swaps[operator]);
    else if (token === "true" || token === "false") add(start, token.length, String(token === "false"));
    else if (/^\d{1,9}$/.test(token)) add(start, token.length, String(Number(token) + 1));
    else if (/^"[^"]/.test(text.slice(start, start + 2))) add(start + 1, 0, "x");
    else if (statement && [";", "{", "}"].includes(texts[index - 1])) add(start, statement.length - 1, "{}");
  });
  return sites;
}

/** Draws edits without repeats, each place being as likely as any other. */
export function* mutations(root, random) {
  const paths = git(root, "ls-files")
    .split("\n")
    .filter((path) => /(^|\/)src\/main\/(java\/.*\.java|resources\/.*\.(properties|sql))$/.test(path));
  const sites = paths.flatMap((path) => sitesIn(path, read(root, path)));
  while (sites.length > 0) {
    const [{ path, start, end, to }] = sites.splice(random.below(sites.length), 1);
    const before = read(root, path);
    const line = before.slice(0, start).split("\n").length;
    const title = `${path}:${line} ${before.slice(start, end)} -> ${to}`;
    yield { path, title, before, after: before.slice(0, start) + to + before.slice(end) };
  }
}
