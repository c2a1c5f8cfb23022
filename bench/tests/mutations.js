// Seeded edits of a project's main code and resources, of the kinds that mutation testing uses.
import { tokenize } from "../../dist/java/syntax/tokens.js";
import { git, read, write } from "../../test/support/files.js";

const swaps = { "==": "!=", "!=": "==", "&&": "||", "||": "&&", "<=": ">", ">=": "<", "+": "-", "-": "+", "<": ">=" };
const value = /(?<=^[^#\n]*[=(][ '"]*)[A-Za-z]{3,}/gm;
const templateVariable = /(?<=[$*]\{)[A-Za-z]{3,}/g;
const editable = /(^|\/)src\/main\/(java\/.*\.java|resources\/.*\.(properties|sql|html))$/;

/** Every edit that can be made in one text, as its start, end and replacement. */
function sitesIn(path, text) {
  const sites = [];
  const add = (start, length, to) => sites.push({ path, start, end: start + length, to });
  if (!path.endsWith(".java")) {
    for (const { index, 0: word } of text.matchAll(path.endsWith(".html") ? templateVariable : value))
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

/** Draws edits without repeats. Every fourth is of a resource, while there are any. Within a kind, all places are equally likely. */
export function* mutations(root, editsFrom, random) {
  const sites = git(root, "ls-files")
    .split("\n")
    .filter((path) => editable.test(path) && editsFrom.some((prefix) => path.startsWith(prefix)))
    .flatMap((path) => sitesIn(path, read(root, path)));
  const code = sites.filter(({ path }) => path.endsWith(".java"));
  const resources = sites.filter(({ path }) => !path.endsWith(".java"));
  for (let drawn = 1; code.length > 0; drawn++) {
    const pool = drawn % 4 === 0 && resources.length > 0 ? resources : code;
    const [edit] = pool.splice(random.below(pool.length), 1);
    const text = read(root, edit.path);
    const line = text.slice(0, edit.start).split("\n").length;
    yield { ...edit, title: `${edit.path}:${line} ${text.slice(edit.start, edit.end)} -> ${edit.to}` };
  }
}

/** Makes an edit, and returns the function that takes it back. */
export function applyEdit(root, { path, start, end, to }) {
  const before = read(root, path);
  write(root, { [path]: before.slice(0, start) + to + before.slice(end) });
  return () => write(root, { [path]: before });
}
