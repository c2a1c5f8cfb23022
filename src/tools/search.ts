import { searchCode } from "../java/uses/search.js";
import { paging } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf, tally } from "./kit/pages.js";
import { queryOf, searching } from "./kit/search-query.js";
import { fileText, useData, useShape, useText } from "./kit/shapes.js";

export const search = defineTool({
  name: "java_search",
  description:
    'Find code by its shape and types, such as $s.equals("") where $s is a String. $x is one expression, $xs... any number of arguments.',
  needs: "bindings",
  input: { ...searching, ...paging },
  output: pageOf(useShape),
  run: async (args, view) => {
    const found = await searchCode(view, queryOf(view, args));
    const heading = `${args.pattern.replace(/\s+/g, " ")}: ${tally(found, "match", "matches")}`;
    return listAnswer(found, args, { heading, group: fileText, line: useText, item: useData });
  },
});
