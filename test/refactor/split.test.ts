import { describe, expect, test } from "vitest";
import { read } from "../support/files.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, apply, refusal } = sharedProject();

const output = async () => (await json("run", { symbol: "a.Main" })).output;
const main = (body) => `public class Main { public static void main(String[] args) {\n${body}\n} }\n`;
const extract = (members, symbol = "a.A") => ({ symbol, action: "extract_class", newName: "Part", members });

describe("extract_class", () => {
  test("fields that a constructor sets, and their methods, go behind a delegate", async () => {
    given({
      "a.A": `
import java.util.ArrayList;
import java.util.List;

public class A {
    private static final String DASH = "-";
    private final String name;
    // Without the leading zero.
    private final int area;
    private final String number;
    private final List<String> calls = new ArrayList<>();

    public A(String name, String number, int area) {
        this.number = number;
        this.name = name;
        this.area = area;
    }

    /** The number to dial. */
    public String dial(String why) {
        calls.add(why);
        return name + ": " + prefix() + this.number;
    }

    private String prefix() {
        return area + DASH;
    }

    @Override
    public String toString() {
        return prefix() + calls;
    }
}
`,
      "a.Main": main('A a = new A("Ann", "55", 30); System.out.println(a.dial("x") + " " + a);'),
    });
    const { warnings } = await apply("code_action", extract(["area", "number", "calls", "dial", "prefix"]));
    expect(source("a.A")).toBe(`
public class A {
    static final String DASH = "-";
    private final Part part;
    final String name;

    public A(String name, String number, int area) {
        this.part = new Part(this, area, number);
        this.name = name;
    }

    /** The number to dial. */
    public String dial(String why) {
        return part.dial(why);
    }

    @Override
    public String toString() {
        return part.prefix() + part.calls;
    }
}
`);
    expect(source("a.Part")).toBe(`
import java.util.ArrayList;
import java.util.List;

final class Part {
    private final A theA;

    // Without the leading zero.
    private final int area;

    private final String number;

    final List<String> calls = new ArrayList<>();

    Part(A theA, int area, String number) {
        this.theA = theA;
        this.area = area;
        this.number = number;
    }

    /** The number to dial. */
    public String dial(String why) {
        calls.add(why);
        return theA.name + ": " + prefix() + this.number;
    }

    String prefix() {
        return area + A.DASH;
    }
}
`);
    expect(warnings.join()).toContain("a.A#DASH from private to package-private");
    expect(await output()).toBe("Ann: 30-55 30-[x]\n");
  });

  test("overrides, other objects, inner classes, locks and type variables keep their meaning", async () => {
    given({
      "a.A": `import java.util.function.*;
public class A<T extends Comparable<T>> {
  enum Mode { ON }
  public int count;
  private T best;
  private final int step;
  private int extra = 100;
  public A() { step = bump() + 1; }
  protected int weight() { return 1; }
  private int bump() { return ++count; }
  public A<T> offer(T value) {
    synchronized (this) { if (best == null || value.compareTo(best) > 0) best = value; count += weight() * step; }
    return this;
  }
  public String compare(A<T> other) {
    Supplier<String> inner = new Supplier<>() {
      int count = 7;
      public String get() { return this.count + " " + A.this.count + " " + extra + " " + best + " " + Mode.ON; }
    };
    IntSupplier next = this::bump;
    return inner.get() + " " + other.best + other.extra + other.bump() + next.getAsInt() + getClass().getSimpleName();
  }
  public int twice() { IntSupplier next = this::bump; return next.getAsInt() + bump(); }
}
`,
      "b.Heavy": "public class Heavy extends a.A<String> { protected int weight() { return 10 + count; } }\n",
      "a.Main": main(
        'A<String> x = new b.Heavy().offer("p").offer("q"), y = new A<String>().offer("r"); x.count++;\n' +
          'System.out.println(x.compare(y) + " " + y.twice());',
      ),
    });
    const before = await output();
    const members = ["count", "best", "step", "weight", "bump", "a.A#offer(T)", "compare"];
    const { warnings } = await apply("code_action", extract(members));
    expect(warnings.join()).toContain("No longer final, since A sets it after the Part is made: step.");
    expect(source("b.Heavy")).toContain("10 + part.count");
    expect(await output()).toBe(before);
  });

  test.for([
    ["class A implements Cloneable { int x; }", "A clone would share the Part"],
    ["class A extends Exception { int x; }", "a.A is serializable"],
    ["class A { @interface Inject {} @Inject Object x; }", "a.A#x carries @Inject"],
    ["class A { int y = get(); int x = 4; int get() { return x; } }", "a.A#y calls methods before x is set"],
    [
      "class B { B() { init(); } void init() {} } class A extends B { int x; void init() { x = 1; } }",
      "A constructor of a superclass may call a method of a.A",
    ],
    ["class A { int y = 1; int x = y; }", "The initial value of a.A#x uses y, which stays"],
    ["class A { synchronized void x() {} }", "It would lock another object"],
    ["class A { static int x; }", "Move it with java_move"],
    ["class A { String x() { return super.toString(); } }", "uses super"],
    ["class A { void x() { h(); } private void h() {} } class B extends A { void h() {} }", "would newly override"],
    ["class A { int x; Object o = new Missing(); }", "does not compile"],
  ])("%s is held", async ([code, reason]) => {
    given({ "a.A": code });
    expect(await refusal("code_action", extract(["x"]))).toContain(reason);
  });
});

describe("java_move with members", () => {
  const big = `/*
 * Copyright the authors.
 */
package a;

public class Big {
  private static final int BASE = 10;

  public static int digits(int n) {
    int found = 1;

    return n < BASE ? found : found + digits(shift(n));
  }

  private static int shift(int n) { return n / BASE; }

  int own() { return digits(5); }
}
`;

  test("they move together into a new class, and stay private", async () => {
    given({
      [pathOf("a.Big")]: big.replaceAll("\n", "\r\n"),
      "a.Main": main("java.util.function.IntUnaryOperator f = Big::digits; System.out.println(f.applyAsInt(123));"),
    });
    const { warnings } = await apply("move", { symbol: "Big", members: ["BASE", "digits", "shift"], to: "b.Digits" });
    expect(read(root, pathOf("b.Digits"))).toBe(
      `/*
 * Copyright the authors.
 */
package b;

public final class Digits {
  private static final int BASE = 10;

  private Digits() {
  }

  public static int digits(int n) {
    int found = 1;

    return n < BASE ? found : found + digits(shift(n));
  }

  private static int shift(int n) { return n / BASE; }
}
`.replaceAll("\n", "\r\n"),
    );
    expect(warnings).toEqual(["b.Digits does not exist, and is created as src/b/Digits.java."]);
    expect(await output()).toBe("3\n");
  });

  test("what is widened is named, and bad choices are explained", async () => {
    given({ [pathOf("a.Big")]: big, "a.Other": "class Other { String text; }" });
    const { warnings } = await json("move", { symbol: "Big#shift", to: "Shifts" });
    expect(warnings.join()).toContain("a.Shifts#shift(int) from private to package-private");
    const move = (members, to = "New") => refusal("move", { symbol: "Big", members, to });
    expect(await move(["own"])).toContain("extract_class");
    expect(await move(["none"])).toContain("there is no none. Choose from: BASE, digits(int)");
    expect(await move([])).toContain("name at least one");
    expect(await move(["shift"], "c.lower")).toContain("To create one, write it like");
    expect(await move(["shift"], "String")).toContain("String means something else in src/a/Other.java");
  });
});
