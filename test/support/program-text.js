// Writes seeded Java programs that print what they work out, and in which order. A program has a fixed frame, a few
// random statements from the table below, and classes whose initializers depend on each other. `main` runs it on
// null, on short arrays and on zero too, so that what can throw does throw. Its argument picks a class to start with.
// «…» marks a place to select.

/** It starts each file. */
const header = "package made;\n\nimport java.util.*;\nimport java.util.function.*;\n\n";

const frame = ({ fields, helpers, body, classes }) => `${header}public class «Main» {
    static int «n»;
    int «size» = 3;
    @Wired private int «port» = 80;
    private String «title» = "main";
${fields}

    static int t(int k) { System.out.print(" t" + k); return ++n + k; }
    static boolean b(int k) { System.out.print(" b" + k); return (++n + k) % 2 == 0; }
    static int «risky»(int k) { if (k % 3 == 0) throw new IllegalStateException(); return k; }
    static int «square»(int k) { return k * k; }
    static void «grow»(List<Integer> list, int k) { if (list.size() < 5 && k % 2 == 1) list.add(k + 1); }
    int «size»() { return size; }
    int «sound»() { return 1; }
    public String toString() { return title; }
    static void show(int v) { System.out.print(" int " + v); }
    static void show(long v) { System.out.print(" long " + v); }
    static void show(String v) { System.out.print(" text " + v); }
    static void show(Object v) { System.out.print(" object " + v); }
    static synchronized int «locked»() { show(Thread.holdsLock(Main.class)); return 2; }
${helpers}

    class «Inner» {
        int «size» = 7;
        int «sum»(int k) { return «size + Main.this.size» + «sound()» + k; }
    }

    static class Door implements AutoCloseable {
        Door(int k) { show(risky(k)); }
        public void close() { show("closed"); }
    }

    void run(int x, int y, String s, Integer box, int[] numbers, List<Integer> list) {
${body}
    }

    public static void main(String[] args) throws Exception {
        show(args.length == 0 ? "" : args[0].equals("early") ? Early.BOTH : Late.SEEN);
        for (int i = 0; i < 24; i++) {
            Main main = i % 2 == 0 ? new Main() : new Sub();
            for (var field : Main.class.getDeclaredFields()) {
                if (field.isAnnotationPresent(Wired.class)) field.setInt(main, i);
            }
            try {
                String s = i % 5 == 1 ? null : i % 3 == 0 ? "ab" : "";
                int[] numbers = i % 7 == 3 ? new int[0] : new int[] { i, 2, 5 };
                main.run(i % 4 - 1, i / 6, s, i % 11 == 2 ? null : i * 100, numbers, new ArrayList<>(List.of(i, 3)));
            } catch (RuntimeException e) {
                show("failed");
            }
            if (i % 8 == 7) show(Early.label() + Early.count++ + L + spare);
        }
    }
}

@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
@interface Wired {
}

${header}class Sub extends Main {
    int «sound»() { return 5; }
    int «twice»(int k) { return 2 * k; }
    int «measure»(Point point) { return point.«x» + sound(); }
    /** @deprecated Use twice. */
    int «doubled»(int k) { if (k != 4) return k; else return 4; }
}

${header}final class «Point» {
    final int «x»;
    private final String «name»;
    Point(int x, String name) { super(); this.x = x; this.name = name; }
    String «getName»() { return name; }
    public boolean equals(Object other) { return other instanceof Point && ((Point) other).x == x; }
    public int hashCode() { return x; }
    public String toString() { return name + x; }
}

${classes}
`;

/** Each takes the makers of expressions, and a number that keeps its names apart. */
const statements = [
  ({ simple }) => simple(),
  ({ simple, bool }) => `«if (${bool()}) { ${simple()} } else { ${simple()} }»`,
  ({ simple }, i) => `«for (int i${i} = 0; i${i} < 2; i${i}++) { ${simple()} }»`,
  ({ bool, int }, i) =>
    `int «sum${i}» = 0; «for (int i${i} = 0; i${i} < 3; i${i}++) { if (${bool()}) continue; «sum${i} += ${int(1)};» if (sum${i} > 20) break; }» show(sum${i});`,
  // Exceptions
  ({ int, simple }, i) =>
    `int «step${i}» = 0; try { ««step${i} = 1;» «show(risky(${int(0)}));»» ««step${i} = 2;» ${simple()}» } catch (IllegalStateException e) { show(«step${i}»); } finally { «show(step${i} + 10);» }`,
  ({ int }, i) =>
    `int «got${i}» = -1; try { ««show("try");» «got${i} = ${int(1)};»» } catch (NullPointerException | ArithmeticException e) { ${"«show(n);»"} } show(got${i});`,
  ({ int }, i) =>
    `int «early${i}» = ${int(1)}; try { show(early${i}); } catch (RuntimeException e) { show("caught"); }`,
  ({ simple }, i) =>
    `{ final Door «door${i}» = new Door(y); try { ${simple()} } finally { if (door${i} != null) door${i}.close(); } }`,
  ({ simple, pick }, i) =>
    `Door «door${i}» = new Door(x + 2); «try» { ${simple()} } ${pick(["", "", 'catch (RuntimeException e) { show("caught"); } '])}finally { door${i}.close(); }`,
  // Lambdas, and anonymous, local and inner classes
  ({ fixed, t }, i) => `Runnable «r${i}» = () «->» show(${fixed()}); ${t()}; r${i}.run();`,
  ({ fixed, pick }, i) =>
    `Runnable «r${i}» = «new Runnable()» { public void run() { show(${pick([fixed(), fixed(), "«toString().length() > 5»", "«this instanceof Runnable»"])}); } }; size++; r${i}.run();`,
  ({ pick }, i) =>
    `Supplier<Object> «make${i}» = () «->» ${pick(["toString()", "this.size", "sound()"])}; show(make${i}.get());`,
  ({ pick }, i) => {
    const made = pick([
      "() «->» s.length()",
      "«title::length»",
      "() «->» title.length()",
      "«this::size»",
      "«list::size»",
    ]);
    return `IntSupplier «count${i}» = ${made}; title += "!"; if (y > 1) show(count${i}.getAsInt());`;
  },
  ({ pick }) =>
    `list.forEach(${pick(["k «->» show(k)", "«Main::square»", "k «->» { t(k); }", "«System.out::print»"])});`,
  ({ int }, i) => `Inner «inner${i}» = «new Inner()»; size++; show(«inner${i}.sum(${int(0)})»);`,
  ({ fixed }, i) =>
    `class «Local${i}» { int «own» = ${fixed()}; int «get»() { return «own + size»; } } show(«new Local${i}().get()»);`,
  ({ int }, i) =>
    `Point «point${i}» = «new Point(${int(1)}, s)»; show(«point${i}.getName()» + new Sub().measure(point${i}) + new Sub().doubled(x));`,
  // Boxing and null
  ({ pick }, i) =>
    `Integer «big${i}» = ${pick(["1000", "box", "y + 500"])}; Integer «same${i}» = big${i}; show(«big${i} == same${i}»);`,
  ({ pick }, i) =>
    `${pick(["int", "long", "Object", "var"])} «plain${i}» = «box»; show("boxed"); if (y > 0) show(plain${i});`,
  (_, i) => `Integer «at${i}» = 0; list.remove(«at${i}»); show(«list.toString()»);`,
  ({ pick }) =>
    `show(${pick(['s.«equals»("ab")', '"ab".«equals»(s)', "title.«equals»(s)", '(title + y).«equals»("main1")'])});`,
  ({ int }) => `if («s != null && «s.length() > ${int(0)}»») show(«s.charAt(0)»);`,
  ({ pick }, i) =>
    `Object «any${i}» = y > 1 ? s : box; if (any${i} «instanceof» String) { ${pick(["", "", `any${i} = title; `])}String «text${i}» = (String) any${i}; show(text${i}); }`,
  (_, i) => `boolean «flag${i}» = «x > y»; if («!flag${i}») show("low"); else if (flag${i}) show("high");`,
  // Collections and arrays that change
  ({ pick }, i) =>
    `«for» (int i${i} = 0; i${i} < «list.size()»; i${i}++) { ${pick([`grow(list, list.get(i${i}));`, `show(list.get(i${i}));`, `n += list.get(i${i});`])} }`,
  ({ pick }, i) =>
    `«for» (int i${i} = 0; i${i} < «numbers.length»; i${i}++) { ${pick(["", "", "numbers[0]++; "])}show(«numbers[i${i}]»); }`,
  (_, i) =>
    `«for» (Iterator<Integer> it${i} = list.iterator(); it${i}.hasNext();) { Integer «item${i}» = it${i}.next(); show(item${i}); }`,
  ({ pick }, i) =>
    `int «length${i}» = «list.size()»; ${pick(["list.add(4);", "grow(list, y);", 'show("same");'])} show(length${i} + «list.size()»);`,
  (_, i) =>
    `List<Integer> «copy${i}» = «new ArrayList<>(list)»; «copy${i}.add(x);» «for (int each : copy${i}) show(each);»`,
  // Text and switches
  ({ int, pick }) =>
    `show(«"got " + ${int(0)} + ${pick(['" of " + s', '"% of " + 2.5', '" it\'s " + 12345', '" and " + title'])}»);`,
  (_, i) => `String «lines${i}» = «"one\\n" + "  two \\n" + "three\\n"»; show(lines${i});`,
  ({ int, pick }, i) =>
    `int «kind${i}»; «switch» (y) { case 0: kind${i} = ${int(0)}; break; case 1: ${pick(["", "case 2: "])}kind${i} = ${int(1)}; break; default: kind${i} = 9; break; } show(kind${i});`,
  // Classes that are initialized on first use
  ({ pick }) =>
    `show(«${pick(["Early.NAME", "Early.label()", "Late.SEEN", "Late.one()", "Late.ITEMS"])}» + "."); «Early.count++;»`,
];

function classesOf(pick) {
  return `${header}class Other {
}

${header}class «Early» {
    static int «count» = 1;
    static final String «NAME» = «"early".toUpperCase()»;
    static final String «BOTH» = ${pick(['NAME + "+"', "«label()»", "«NAME + Late.ITEMS»"])};
    static String «label»() { return «NAME + "-" + count»; }
}

${header}class «Late» {
    ${pick(['static { Main.show("late"); }', "", ""])}
    static final String «SEEN» = "" + ${pick(["«peek()»", "«Early.BOTH»", "«Early.count»"])};
    static final List<String> «ITEMS» = «List.of("item")»;
    static Object «peek»() { return Early.NAME; }
    static int «one»() { return 1; }
}`;
}

function markedProgram({ below, pick }) {
  let serial = 0;
  const t = () => `t(${++serial})`;
  const int = (names, depth, calls = []) => {
    const [next, flag] = [() => int(names, depth - 1, calls), () => bool(names, depth - 1, calls)];
    const leaves = [() => pick(names), () => pick(names), () => `${below(9) + 1}`, () => "n", () => `«${t()}»`];
    if (depth <= 0) return pick(leaves)();
    const forms = [
      () => `(«${next()} ${pick(["+", "-", "*"])} ${next()}»)`,
      () => `(«${next()} ${pick(["+", "-", "*", "/"])} ${next()}»)`,
      () => `(«${flag()} ? ${next()} : ${next()}»)`,
      () => `«square(${next()})»`,
      () => `«Math.max(${next()}, ${next()})»`,
      ...calls.map((call) => () => `«${call.replace(/_/g, next)}»`),
    ];
    return pick([...leaves.slice(2), ...forms])();
  };
  const bool = (names, depth, calls) => {
    const next = () => bool(names, depth - 1, calls);
    const forms = [() => `«b(${++serial})»`, () => `«${int(names, depth, calls)} > ${below(4)}»`];
    return pick(depth <= 0 ? forms : [...forms, () => `(«${next()} ${pick(["&&", "||"])} ${next()}»)`])();
  };
  const fields = [
    `static final int «K» = ${pick(["7", "square(3)", "t(90)"])};`,
    `static final int «L» = ${pick(["K + 1", "t(91)", "n"])};`,
    `static int «spare» = ${pick(["4", "square(2)", "t(92)"])};`,
  ];
  const helpers = [
    `static int «one»(int p) { return ${int(["p"], 1)}; }`,
    `static int «two»(int p, int q) { show(p); return ${int(["p", "q"], 1)}; }`,
    `static int «first»(int p, int unused) { return p + ${below(5)}; }`,
    `static ${pick(["long", "Object", "Integer"])} «wide»(int p) { return p; }`,
  ];
  const own = ["size()", "sound()", "locked()", "K", "L", "one(_)", "two(_, _)", "first(_, _)"];
  const calls = [...own, "s.length()", "numbers[1]", "box + 1", "list.size()"];
  const names = ["x", "y"];
  const value = (depth) => int(names, depth, calls);
  const simple = () =>
    pick([
      () => `«show(${value(2)});»`,
      () => `«show(wide(${value(1)}));»`,
      () => `show(${value(1)} + «${value(0)} + " of"»);`,
      () => `«${pick(["n", "size", "x"])} ${pick(["=", "+="])} ${value(1)};»`,
    ])();
  const makers = { pick, t, simple, int: value, bool: () => bool(names, 1, calls), fixed: () => int(["y"], 1, own) };
  const body = [];
  for (let index = 0; index < 8; index++) {
    if (index % 4 !== 1) body.push(pick(statements)(makers, index));
    else {
      body.push(`int «v${index}» = ${value(below(3))};`);
      names.push(`v${index}`);
    }
  }
  body.push(
    `show(${pick(names)} + ${pick(names)} + port);`,
    "show(two(x, y) + first(y, x) + one(x) + K + locked());",
    `show(${pick(["Early.BOTH + Late.SEEN", "Late.SEEN + Early.BOTH"])} + «Late.one()» + «Early.label()»);`,
  );
  const indented = (lines, by) => lines.map((line) => " ".repeat(by) + line).join("\n");
  const parts = { fields: indented(fields, 4), helpers: indented(helpers, 4), body: indented(body, 8) };
  return frame({ ...parts, classes: classesOf(pick) });
}

/** A program's files by their paths, and its marked places as the tools take them, each with the code that it holds. */
export function programOf(random) {
  const [sources, places] = [{}, []];
  for (const marked of markedProgram(random).split(header).slice(1)) {
    const file = `src/made/${/class «?(\w+)/.exec(marked)[1]}.java`;
    const lines = (header + marked).split("\n").map((line, index) => {
      const open = [];
      let plain = "";
      for (const letter of line) {
        if (letter === "«") open.push(plain.length);
        else if (letter === "»") {
          const start = open.pop();
          const span = { file, line: index + 1, character: start + 1, endCharacter: plain.length + 1 };
          places.push({ span, code: plain.slice(start), isInRun: /^ {8}(?!int «(size|sum)»)/.test(line) });
        } else plain += letter;
      }
      return plain;
    });
    sources[file] = lines.join("\n");
  }
  return { sources, places };
}
