// Seeded programs whose objects notice every call, so that their output shows whether anything has looked at them.
import { seeded } from "../support/random.js";

export const touchy = `import java.util.*;
import java.util.concurrent.*;

class Touchy {
    static final StringBuilder CALLS = new StringBuilder();
    static <T> T note(String call, T result) { CALLS.append(call).append(' '); return result; }

    static class Key implements Comparable<Key> {
        final int n;
        Key(int n) { this.n = n; }
        public int compareTo(Key other) { return note("compareTo", n - other.n); }
        public int hashCode() { return note("hashCode", n); }
        public boolean equals(Object other) { return note("equals", this == other); }
        public String toString() { return note("toString", "key"); }
    }
    static class Pages extends AbstractList<Object> {
        int read;
        public Object get(int index) { return note("get", ++read); }
        public int size() { return note("size", 2); }
    }
    static class Lookup extends AbstractMap<Object, Object> {
        public Set<Entry<Object, Object>> entrySet() { return note("entrySet", Collections.<Object, Object>singletonMap(1, 2).entrySet()); }
    }
    static class Counted extends ArrayList<Object> {
        Counted() { add("kept"); }
        public int size() { return note("size", super.size()); }
        public Iterator<Object> iterator() { return note("iterator", super.iterator()); }
    }
    static class Recent extends LinkedHashMap<Object, Object> {
        Recent() { super(4, 1, true); put("a", 1); put("b", 2); }
        public Set<Map.Entry<Object, Object>> entrySet() { return note("entrySet", super.entrySet()); }
    }
    static class Fault extends RuntimeException {
        final int code = 7;
        Fault() { super("given"); }
        public String getMessage() { return note("getMessage", "made"); }
    }
    static class Job implements Callable<Object> {
        public Object call() { return null; }
        public String toString() { return note("toString", "job"); }
    }
    static List<?> proxy() {
        return (List<?>) java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] { List.class }, (self, method, args) -> note("proxy", null));
    }
    static TreeSet<Key> keys() { return new TreeSet<>(Arrays.asList(new Key(1), new Key(2), new Key(3))); }

    /** Another thread holds the object's monitor from now on. */
    static <T> T locked(T object) throws InterruptedException {
        CountDownLatch taken = new CountDownLatch(1);
        Thread holder = new Thread(() -> { synchronized (object) { taken.countDown(); new Semaphore(0).acquireUninterruptibly(); } });
        holder.setDaemon(true);
        holder.start();
        taken.await();
        return object;
    }
}
`;

const collections = [
  "new Pages()",
  "new Pages().subList(0, 1)",
  "new Lookup().keySet()",
  "new Counted()",
  "new Recent().values()",
  "keys()",
  "keys().headSet(new Key(3))",
  "Collections.newSetFromMap(new WeakHashMap<>())",
  "new ConcurrentLinkedQueue<>(keys())",
  "new LinkedBlockingQueue<>(keys())",
  "locked(new Vector<>(keys()))",
  "proxy()",
];
const others = ["new Lookup()", "new Recent()", "new Key(5)", "new Fault()", "new FutureTask<>(new Job())"];
const views = ["Collections.unmodifiableCollection", "Collections.synchronizedCollection", ""];
const holders = [
  (value) => value,
  (value) => `Optional.of(${value})`,
  (value) => `new Object[] { ${value} }`,
  (value) => `Collections.singletonMap("k", ${value}).entrySet()`,
  (value) => `new EventObject(${value})`,
  (value) => `CompletableFuture.completedFuture(${value})`,
  (value) => `new java.util.concurrent.atomic.AtomicReference<>(${value})`,
];

/** Each kind of object is in it once. `lines` are the numbers of its statements' lines, with the variable declared last. */
export function touchyProgram(name, seed) {
  const { pick, sample } = seeded(seed);
  const values = [...collections.map((each) => `${pick(views)}(${each})`), ...others];
  const statements = [
    ...sample(values, values.length).map((value, index) => `Object v${index} = ${pick(holders)(value)};`),
    "Thread.currentThread().interrupt();",
    'try { throw new Fault(); } catch (Fault fault) { note(Thread.interrupted() + "", null); }',
    "System.out.println(CALLS);",
  ];
  const head = [
    "import java.util.*; import java.util.concurrent.*;",
    `public class ${name} extends Touchy {`,
    "public static void main(String[] args) throws Exception {",
  ];
  return {
    source: [...head, ...statements, "}}"].join("\n"),
    lines: statements.map((_, index) => ({
      at: `${name}.java:${head.length + index + 1}`,
      variable: index === 0 ? "args" : `v${Math.min(index, values.length) - 1}`,
    })),
  };
}
