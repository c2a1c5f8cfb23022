// Changes for the comparison of meaning. Each is the members of a class A, in which «old→new» marks an edit. After a
// change to this file or to the bundle's trees, run `node test/unit/meaning/record.js`.

/** A class that each case can use. */
export const helpers = `public class Out {
    public static int n;
    public static int next() { return ++n; }
    public static void show(Object o) { System.out.println(o); }
    public static int check(int k) { if (k < 0) throw new IllegalStateException(); return k; }
}
`;

export function sidesOf(marked) {
  const text = `import java.util.*; import java.util.function.*;\nclass A extends Out {\n${marked}\n}\n`;
  return ["$1", "$2"].map((side) => text.replace(/«([^→]*)→([^»]*)»/g, side));
}

/** Each has a part of the hazard that it must get. */
export const held = {
  exceptions: [
    [
      "void f() { int at = 0; try { «at = 1; check(n);→g();» } catch (RuntimeException e) { show(at); } } «→void g() { int at = 1; check(n); }»",
      "`show(at)` at A.java:3 may get other values",
    ],
    [
      "void f(int[] a) { int k = 0; try { «k = 1; k = a[0];→k = g(a);» } finally { show(k); } } «→int g(int[] a) { int k = 1; k = a[0]; return k; }»",
      "may get other values",
    ],
    [
      "void f(String s) { «int k = s.length();→» try { show(«k→s.length()»); } catch (RuntimeException e) { show(0); } }",
      "The condition under which `show(0)`",
    ],
    ["void f(int[] a) { «int k = a[2];→» next(); show(«k→a[2]»); }", "`a[2]` at A.java:3 can throw"],
    ["void f(Integer b) { «int k = b;→» next(); show(«k→(int) b»); }", "can throw"],
    ["void f(Object o) { «String s = (String) o;→» next(); }", "can throw today, and would no longer"],
    ["void f(int x) { «→int k = check(x);» next(); show(«check(x)→k»); }", "`check(x)` at A.java:3"],
    [
      "int f(int[] a, int x) { try { «→int k = 4 / x;» return a[0] + «4 / x→k»; } catch (ArithmeticException e) { return 0; } }",
      "can throw",
    ],
    ['boolean f(String s) { return «s.equals("a")→"a".equals(s)»; }', "can throw today"],
    [
      'boolean f(String s) { return «"a".equals(s)→s.equals("a")»; }',
      "can throw, and would run under other conditions",
    ],
    [
      "void f() throws Exception { «R r = new R(); try→try (R r = new R())» { next(); } «finally { r.close(); }→» } static class R implements AutoCloseable { public void close() { check(n); } }",
      "would be suppressed",
    ],
    [
      "void f(String p) throws Exception { «java.io.Reader r = new java.io.FileReader(p); try→try (java.io.Reader r = new java.io.FileReader(p))» { r.read(); } catch (java.io.IOException e) { next(); } «finally { r.close(); }→» }",
      "would run",
    ],
  ],
  "class initialization": [
    [
      '«→static final String C = tag();» static final String P = "p".trim(); static String tag() { return P + 1; } void f() { show(«tag()→C»); }',
      "would use A#P before that is initialized",
    ],
    ["«→static final int C = n + 1;» void f() { show(«n + 1→C»); }", "may get other values"],
    [
      'static final String FIRST = tag(); «→static final String C = "c".trim();» static String tag() { return «"c".trim()→C»; }',
      "would use A#C before that is initialized",
    ],
    [
      '«→static final int C = Integer.parseInt("x");» void f(boolean c) { if (c) show(«Integer.parseInt("x")→C»); }',
      "A.java:3",
    ],
    [
      "int f() { return «B.one()→1»; } } class B { static { Out.next(); } static int one() { return 1; }",
      "would no longer initialize its class",
    ],
    [
      "void f() { «int k = B.K;→» show(1); show(«k→B.K»); } } class B { static final int K = Out.next();",
      "would run before",
    ],
    ["void f() { «int k = B.K;→» n++; show(«k→B.K»); } } class B { static final int K = Out.n;", "would run before"],
    [
      "«static final Object L = new Object();→» } class B { static final Object M = get(); static Object get() { return «A.→»L; } «→static final Object L = new Object();»",
      "would use B#L before that is initialized",
    ],
    [
      '«static final String X = "x".trim();→» static final String Y = B.Z + «→B.»X; } class B { static final String Z = "" + A.Y; «→static final String X = "x".trim();»',
      "before that is initialized",
    ],
    ["«int a = next();→» int b = next(); «→int a = next();»", "would run in another order"],
    [
      'static final Supplier<String> S = () -> «"c".trim()→A.C»; static final String FIRST = S.get(); «→static final String C = "c".trim();»',
      "would use A#C before that is initialized",
    ],
    [
      "int f() { return «B.one()→1»; } static final List<String> ALL = new ArrayList<>(); } class B { static final List<String> L = A.ALL; static { L.add(null); } static int one() { return 1; }",
      "would no longer initialize its class",
    ],
    ["«static { next(); }→»", "may have side effects"],
    ["final int k; int get() { return k; } A() { «int t = get();→» k = 1; show(«t→get()»); }", "may get other values"],
  ],
  "final fields": [
    ["@interface Set {} @Set private «→final» Object o = null;", "a framework may set it because of @Set"],
    [
      'private «→final» int port = 1; Object f() throws Exception { return getClass().getDeclaredField("port"); }',
      "a string names it",
    ],
    [
      "static class S implements java.io.Serializable { private «→final» transient int k = 1; }",
      "deserialization sets it",
    ],
    ["int early = get(); private «→final» int k = 1; int get() { return k; }", "may read it before"],
    [
      "static int early = get(); private static «→final» int k = 1; static int get() { return k; }",
      "and would no longer",
    ],
  ],
  loops: [
    [
      "void f(List<Integer> l) { for («int i = 0; i < l.size(); i++→Integer k : l») { g(l, «l.get(i)→k»); } } void g(List<Integer> l, int k) { if (k > 0) l.add(0); }",
      "may change during the loop",
    ],
    [
      "void f(int[] a) { for («int i = 0; i < a.length; i++→int k : a») { a[0]++; show(«a[i]→k»); } }",
      "may get other values",
    ],
    [
      "int[] a; void f() { for («int i = 0; i < a.length; i++→int k : a») { show(«a[i]→k»); a = new int[0]; } }",
      "A.java:3",
    ],
    ["int f() { int a = 0, b = 0; while (next() < 9) { a += 1; b += 2; } return «a→b»; }", "may get other values"],
    ["int f() { int a = 0, b = 0; while (next() < 9) { a = b; b += «1→2»; } return a; }", "may get other values"],
    [
      "void f() { boolean first = true; int k = 0; while (next() < 9) { if (!first) show(«k→0»); first = false; k++; } }",
      "may get other values",
    ],
    [
      "void f() { o: while (next() < 9) while (next() < 5) { if (n == 2) «continue o→break o»; show(1); } }",
      "A.java:3",
    ],
  ],
  "text and boxes": [
    ['String f(double d) { return «"a" + d→String.format("a%f", d)»; }', "A.java:3"],
    ['String f(int k) { return «"a" + k→java.text.MessageFormat.format("a{0}", k)»; }', "A.java:3"],
    ['String f(String s) { return «"it\'s " + s→java.text.MessageFormat.format("it\'s {0}", s)»; }', "A.java:3"],
    [
      'String f(char[] c) { «→StringBuilder b = new StringBuilder(); b.append("a"); b.append(c);» return «"a" + c→b.toString()»; }',
      "A.java:3",
    ],
    ['String f() { return «"a \\n" + "b"→"""\n a \n b"""»; }', "may get other values"],
    ["boolean f() { «Integer a = 1000;→» return «a == a→(Integer) 1000 == (Integer) 1000»; }", "may get other values"],
    [
      "boolean same(Object a, Object b) { return a == b; } boolean f() { «Integer a = 1000;→» return same(«a, a→1000, 1000»); }",
      "may get other values",
    ],
    ['boolean f() { «→final» String a = "a"; return a + "b" == "ab"; }', "may get other values"],
    ["boolean f(double a, double b) { return «!(a < b)→a >= b»; }", "may get other values"],
    [
      'static class T { public String toString() { return "" + next(); } } void f(T t) { «String s = "" + t;→» show(«s + s→"" + t + ("" + t)»); }',
      "would run more often",
    ],
    ["void f(List<Integer> l) { «Integer k = 1;→» l.remove(«k→1»); }", "A.java:3"],
  ],
  "functions and patterns": [
    [
      "Supplier<Object> f() { return «new Supplier<>() { public Object get() { return this; } }→() -> this»; }",
      "may get other values",
    ],
    [
      "Supplier<String> f() { return «new Supplier<>() { public String get() { return toString(); } }→() -> toString()»; }",
      "may get other values",
    ],
    ["IntSupplier f(String s) { return «() -> s.length()→s::length»; }", "A.java:3"],
    ['Object o; void f() { if (o instanceof String «→s») { o = "b"; show(«(String) o→s»); } }', "A.java:3"],
    ["void f(int k) { switch (k) { case 1«:→ ->» next(); case 2«:→ ->» show(1); } }", "A.java:3"],
  ],
  "what is not known": [
    [
      "void f(java.io.File file) { «long k = file.length();→» show(«k + k→file.length() + file.length()»); }",
      "would run more often",
    ],
    ["void f() { «long k = System.nanoTime();→» show(1); show(«k→System.nanoTime()»); }", "would run before"],
    [
      "void f(Scanner s) { «boolean k = s.hasNextInt();→» show(«k & k→s.hasNextInt() & s.hasNextInt()»); }",
      "would run more often",
    ],
    [
      "interface Store { int size(); int other(); } void f(Store s) { «int k = s.size();→» show(«k + k→s.size() + s.size()»); }",
      "would run more often",
    ],
    [
      "static class L extends ArrayList<String> { public int size() { return next(); } } void f(List<String> l) { «int k = l.size();→» show(«k + k→l.size() + l.size()»); }",
      "would run more often",
    ],
    [
      'static class C implements Comparator<String> { public int compare(String a, String b) { return next(); } } void f(List<String> l, C c) { «Object k = l.stream().max(c.reversed());→» show(«k + "" + k→l.stream().max(c.reversed()) + "" + l.stream().max(c.reversed())»); }',
      "would run more often",
    ],
    [
      "final List<String> l = new ArrayList<>(); int count() { List<String> c = new ArrayList<>(); c.addAll(l); return c.size(); } void f() { «int k = count();→» l.add(null); show(«k→count()»); }",
      "A.java:3",
    ],
    ["public «→static» synchronized void g() { next(); }", "would hold another lock"],
    ["void f() { «next();→missing();» }", "A#f() would not compile, and so could not be compared"],
  ],
};

export const kept = {
  exceptions: [
    "void f() { int at = 0; try { at = 1; «next(); show(2);→g();» } catch (RuntimeException e) { show(at); } } «→void g() { next(); show(2); }»",
    "void f(int[] a) { int k = 0; try { «k = a[0];→k = g(a);» } finally { show(k); } } «→int g(int[] a) { return a[0]; }»",
    "void f(String s) { show(s.isEmpty()); «int k = s.length();→» next(); show(«k→s.length()»); }",
    "void f(String s) { if (s == null) return; «int k = s.length();→» next(); show(«k→s.length()»); }",
    "final List<String> l = new ArrayList<>(); void f(boolean c) { «int k = l.size();→» if (c) show(«k→l.size()»); }",
    "void f(String s, boolean c) { «int k = s.length();→» if (c) show(«k→s.length()»); else show(-«k→s.length()»); }",
    'boolean f(String s) { return s != null && «s.equals("a")→"a".equals(s)»; }',
    'void f() throws Exception { «java.io.Reader r = new java.io.StringReader(""); try→try (java.io.Reader r = new java.io.StringReader(""))» { r.read(); } «finally { r.close(); }→» }',
  ],
  "class initialization": [
    'static final String P = "p".trim(); «→static final String C = tag();» static String tag() { return P + 1; } void f() { show(«tag()→C»); }',
    '«→static final java.util.regex.Pattern C = java.util.regex.Pattern.compile("a");» Object f() { return «java.util.regex.Pattern.compile("a")→C»; }',
    "int f() { return «B.one()→1»; } } class B { static final Map<String, String> M = new HashMap<>(); static { M.put(null, null); } static int one() { return 1; }",
    "int f() { B.other(); return «B.one()→1»; } } class B { static { Out.next(); } static void other() {} static int one() { return 1; }",
    "«static final Object L = new Object();→» Object f() { return «→B.»L; } } class B { «→static final Object L = new Object();»",
    "private «→final» int k = 1; private «→final» List<String> l = new ArrayList<>(); int f(«→final» int x) { l.add(null); return k + x; }",
  ],
  loops: [
    "int f(int[] a) { int sum = 0; for («int i = 0; i < a.length; i++→int k : a») { show(1); sum += «a[i]→k»; } return sum; }",
    "void f(List<String> l) { for («int i = 0; i < l.size(); i++→String s : l») show(«l.get(i)→s»); }",
    "Object f(List<String> l) { List<String> out = new ArrayList<>(); for («int i = 0; i < l.size(); i++→String s : l») out.add(«l.get(i)→s»); return out; }",
    "void f(Set<String> l) { for («Iterator<String> it = l.iterator(); it.hasNext();→String s : l») { «String s = it.next();→» show(s); } }",
    "void f(int[] a) { «int k = a.length;→» for (int i = 0; i < «k→a.length»; i++) next(); }",
    "void f() { for (int i = 0; i < 3; i++) { «if (i == n) continue; show(i);→g(i);» } } «→void g(int i) { if (i == n) return; show(i); }»",
    "int f(int[] a) { «for (int k : a) if (k > 0) return k; return 0;→return g(a);» } «→int g(int[] a) { for (int k : a) if (k > 0) return k; return 0; }»",
  ],
  conditions: [
    "void f(int a, int b) { «if (a > b || b == 0) next(); else show(1);→if (a <= b && b != 0) show(1); else next();» }",
    "int f(int k) { «switch (k) { case 1: case 2: return 4; default: return next(); }→return switch (k) { case 1, 2 -> 4; default -> next(); };» }",
    'void f(String s) { «switch (s) { case "a": n = 1; break; default: n = 2; }→n = switch (s) { case "a" -> 1; default -> 2; };» }',
    "void f(int k) { switch (k) { «case 1: next(); break; default: show(k);→case 1 -> next(); default -> show(k);» } }",
    "int f(int k) { «if (k != 3) return k; else return 3;→return k;» }",
    "void f(boolean c) { if (c) { next(); «show(1); return;→» } show(1); }",
    "void f(Object o) { if (o instanceof String «→s») { next(); «String s = (String) o;→» show(s); } }",
    "A() { «super();→» next(); }",
  ],
  text: [
    'String f(String s, int k) { return «"a" + s + "%" + k→String.format("a%s%%%d", s, k)»; }',
    'String f(String s) { return «"it\'s " + s→java.text.MessageFormat.format("it\'\'s {0}", s)»; }',
    'String f(Object o) { «→StringBuilder b = new StringBuilder(); b.append("a"); b.append(o);» return «"a" + o→b.toString()»; }',
    'String f(Object a, Object b, int k) { show(a == b); return "a" + «k→String.valueOf(k)»; }',
    'void f(StringBuilder b, int k) { «b.append("a" + k);→b.append("a"); b.append(k);» }',
    'String f() { return «"a\\n" + "b"→"""\n a\n b"""»; }',
  ],
  functions: [
    "Runnable f(int k) { return «new Runnable() { public void run() { show(A.this); show(k); } }→() -> { show(this); show(k); }»; }",
    "Function<String, Integer> f() { return «s -> s.length()→String::length»; }",
    "Consumer<Integer> f() { return «k -> check(k)→Out::check»; }",
    "Supplier<List<String>> f() { return «() -> new ArrayList<>()→ArrayList::new»; }",
    "Consumer<Object> f() { return «o -> System.out.println(o)→System.out::println»; }",
    "Runnable f(int k) { return «new Runnable() { public void run() { show(k); } }→new R(k)»; } «→private final class R implements Runnable { private final int k; R(int k) { this.k = k; } public void run() { show(k); } }»",
    'Object f() { return new Object() { public String toString() { return «"" + next()→g()»; } «→String g() { return "" + next(); }» }; }',
    "int g(«int a, int b→P p») { return «a - b→p.a - p.b»; } int f() { return g(«next(), n→new P(next(), n)»); } «→static class P { int a, b; P(int a, int b) { this.a = a; this.b = b; } }»",
    "int f() { class L { «→int t;» int get() { «→t = n + 1;» return «n + 1→t»; } } return new L().get(); }",
    "long f(List<String> l) { «→Predicate<String> p = s -> s.isEmpty();» return l.stream().filter(«s -> s.isEmpty()→p»).count(); }",
    "«→static» int g(int k) { return k + 1; } int f() { return g(2); }",
    "interface I { «→int size();» } static class C implements I { public int size() { return 1; } } int f(C c) { return «→(»c.size()«→)»; }",
  ],
};

export const allTexts = [
  ...Object.values(held).flatMap((cases) => cases.map(([marked]) => marked)),
  ...Object.values(kept).flat(),
].flatMap(sidesOf);
