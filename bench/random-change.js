// Picks a refactoring of a real project's main code. It is plausible, and may still be wrong or impossible.
import { isCallable, isType, lineage } from "../dist/java/syntax/declaration.js";
import { parseOutline } from "../dist/java/syntax/parser.js";
import { javaFiles, read } from "../test/support/files.js";
import { actionsAt, leastTried } from "../test/support/programs.js";

function declarationsIn(root) {
  const files = javaFiles(root).filter((file) => file.includes("src/main/java/") && !file.endsWith("-info.java"));
  return files.sort().flatMap((file) => {
    const text = read(root, file);
    const { all, packageName, comments } = parseOutline(text);
    const at = (offset) => {
      const above = text.slice(0, offset).split("\n");
      return { file, line: above.length, character: above.at(-1).length + 1 };
    };
    const isCode = (offset) => comments.findLastIndex((edge) => edge <= offset) % 2 !== 0;
    const named = all.filter((each) => each.name && lineage(each.parent).every((outer) => isType(outer) && outer.name));
    return named.map((each) => ({
      ...each,
      file,
      packageName,
      at: () => at(each.nameStart),
      /** Each match in its body, as a selection of the first group. */
      find: (pattern) =>
        [...text.slice(each.headerEnd, each.end).matchAll(pattern)]
          .map(({ indices: [, [start, end]] }) => [each.headerEnd + start, each.headerEnd + end])
          .filter(([start]) => isCode(start))
          .map(([start, end]) => () => ({ ...at(start), endLine: at(end).line, endCharacter: at(end).character })),
    }));
  });
}

const value = /(?:[(,=?:!&|+] ?|return )((?:\w+\.)*[a-z]\w*\([\w., ]*\))/dg;
const literal = /[(,] ?("[\w .:,-]+")/dg;
const statement = /(?<=[;{}]\s*\n) +((?!super|this\()[a-z][\w.]*(?:\(| = ).*;)$/dgm;
const local = /^ +(?:final )?(?!return|else)[\w.]+(?:<.*>)?(?:\[\])? ([a-z]\w*) = .*;$/dgm;

const rewritable = /(->|::|\bfor\b|\bswitch\b|\bequals(?=\()|" \+|\bnew \w+(?=(?:<.*>)?\(\) \{))/dg;

class NoCandidate extends Error {}

/** A kind for which the project has no place gives its turn to the next. */
export async function randomChange(daemon, random, round, tried) {
  const pick = (items) => {
    if (items.length === 0) throw new NoCandidate();
    return random.pick(items);
  };
  const kinds = kindsOf(daemon, pick, round, tried);
  for (let turn = round; ; turn++) {
    try {
      return await kinds[turn % kinds.length]();
    } catch (error) {
      if (!(error instanceof NoCandidate)) throw error;
    }
  }
}

function kindsOf(daemon, pick, round, tried) {
  const all = declarationsIn(daemon.root);
  const has = (modifier) => (each) => each.modifiers.includes(modifier);
  const methods = all.filter(({ kind, annotations }) => kind === "method" && !annotations.includes("Override"));
  const fields = all.filter(({ kind, name }) => kind === "field" && name !== "serialVersionUID");
  const classes = all.filter(({ kind, parent }) => kind === "class" && !parent);
  const inCode = (pattern) => pick(all.filter(isCallable).flatMap((each) => each.find(pattern)))();
  const localName = () => (({ file, line, character }) => ({ file, line, character }))(inCode(local));
  const act = (action, where) => ["java_code_action", { action, newName: `made${round}`, ...where }];
  const rename = (target) => ["java_rename", { ...target.at(), newName: `${target.name}${round}` }];
  const reshape = (change) => {
    const target = pick(
      methods.filter(({ parameters }) => parameters.length > 1 && !parameters.at(-1).type.endsWith("...")),
    );
    return [
      "java_change_signature",
      { ...target.at(), parameters: change(target.parameters.map(({ name }) => ({ name }))) },
    ];
  };
  const moveMember = () => {
    const member = pick([...methods, ...fields].filter(has("static")).filter((each) => !has("private")(each)));
    const neighbours = classes.filter((each) => each.packageName === member.packageName && each.file !== member.file);
    const { packageName, name } = pick(neighbours.length > 0 ? neighbours : classes);
    return ["java_move", { ...member.at(), to: `${packageName}.${name}` }];
  };
  /** One of the small rewrites and clean-ups that are listed at a place, which have no turn of their own. */
  const listed = async ({ file, line, character }, isWanted) => {
    const offered = await actionsAt(daemon, { file, line, character }, () => ({}));
    const wanted = offered.filter(({ kind, promises }) => promises && isWanted.test(kind));
    const { tool, args } = pick(leastTried(wanted, 1, tried));
    return [tool, args];
  };
  // The rewrites that are left out here are there to change what the code does.
  const [rewrites, cleanUps] = [/^(?!Invert conditions|Surround with|Add missing)[A-Z]/, /^(add|use|qualify|remove)_/];
  return [
    () => rename(pick(methods)),
    () => rename(pick(pick([fields, classes]))),
    () => ["java_rename", { ...localName(), newName: `local${round}` }],
    () => act("extract_variable", inCode(value)),
    () => act(pick(["extract_variable", "extract_variable_all"]), inCode(value)),
    () => act("extract_method", inCode(value)),
    () => act("extract_method", inCode(statement)),
    () => act("extract_constant", inCode(literal)),
    () => act("inline", localName()),
    () => act("inline", pick(pick([methods, fields.filter(has("static"))]).filter(has("private"))).at()),
    () => reshape((kept) => kept.reverse()),
    () => reshape((kept) => [{ name: `added${round}`, type: "long", defaultValue: "0L" }, ...kept]),
    moveMember,
    () => ["java_move", { ...pick(classes.filter(has("public"))).at(), to: `${pick(classes).packageName}.moved` }],
    () => act("encapsulate_field", pick(fields.filter((each) => !has("static")(each))).at()),
    () => ["java_safe_delete", pick(methods).at()],
    () => listed(pick(classes).at(), cleanUps),
    () => listed(inCode(rewritable), rewrites),
    () => listed(inCode(pick([local, value, rewritable])), rewrites),
    () => {
      const instance = methods.filter((each) => !has("static")(each) && each.parent.kind === "class");
      const own = (type) => classes.some(({ name }) => name === type);
      const movable = instance.filter(
        ({ parameters: [first], parent }) => own(first?.type) && first.type !== parent.name,
      );
      const inherits = instance.filter(({ parent }) => own(parent.supertypes[0]));
      const extended = instance.filter(({ parent }) => all.some(({ supertypes }) => supertypes[0] === parent.name));
      const choices = [
        [instance.filter(({ parameters }) => parameters.length > 1), "introduce_parameter_object", `Made${round}`],
        [movable, "move_method"],
        [inherits, "pull_up"],
        [extended, "push_down"],
      ];
      const [targets, action, newName] = pick(choices.filter(([each]) => each.length > 0));
      const target = pick(targets);
      const to = action === "move_method" ? target.parameters[0].name : undefined;
      return ["java_code_action", { ...target.at(), action, newName, to }];
    },
  ];
}
