// What the JDK's methods do, by their contracts. A method that is not in this table may do anything.
import { places } from "./footprint.js";
import { boxTypes } from "./types.js";

/** The kinds of method. One that reads does so on its type's `state`, and on those of its arguments that can change. */
export const behaviours = {
  /** Gives a result for any arguments. */
  total: {},
  /** Throws only if an argument is null. */
  strict: { needsArguments: true },
  /** Like `strict`, and each call gives another object. */
  copies: { needsArguments: true, creates: true },
  /** Throws for some arguments or states. */
  partial: { canFail: true },
  /** Like `partial`, and each call gives another object. */
  builds: { canFail: true, creates: true },
  /** Gives what is stored, which may be null. */
  finds: { mayGiveNull: true },
  /** Like `finds`, and throws if nothing is there. */
  fetches: { mayGiveNull: true, canFail: true },
  /** Is called to reject bad input. */
  checks: { canFail: true, rejects: true, mayGiveNull: true },
  /** Writes its type's `state`. */
  changes: { canFail: true, writes: true, mayGiveNull: true },
  /** Like `changes`, and gives its receiver. */
  appends: { canFail: true, writes: true },
  /** Does nothing but read, and run the functions that it is given. */
  pipes: { canFail: true, creates: true, runsFunctions: true, mayGiveNull: true },
  /** Like `pipes`, and gives the next stage. */
  stages: { canFail: true, creates: true, runsFunctions: true },
} satisfies Record<string, Behaviour>;

export interface Behaviour {
  needsArguments?: boolean;
  canFail?: boolean;
  rejects?: boolean;
  creates?: boolean;
  writes?: boolean;
  mayGiveNull?: boolean;
  runsFunctions?: boolean;
}

export interface Row {
  types: string[];
  /** What its objects hold.  */
  state?: string[];
  /** It keeps or passes on its arguments without looking into them. */
  onlyHolds?: boolean;
  /** Names with spaces between them. `new` is a constructor, and `name/2` has two parameters. */
  methods: Partial<Record<keyof typeof behaviours, string>>;
}

const inPackage = (name: string, types: string): string[] => types.split(" ").map((type) => `${name}.${type}`);
const { contents, text, cursors, output, anything } = places;

/** The types whose objects never change. */
export const immutableRows: Row[] = [
  {
    types: ["java.lang.String"],
    methods: {
      total: `length isEmpty isBlank trim strip stripLeading stripTrailing stripIndent toUpperCase/0 toLowerCase/0
        equals equalsIgnoreCase hashCode toString valueOf/1 intern`,
      strict: `contains startsWith endsWith indexOf lastIndexOf concat replace compareTo compareToIgnoreCase
        contentEquals regionMatches toUpperCase toLowerCase`,
      copies: "toCharArray getBytes/0 chars codePoints lines",
      partial: `charAt codePointAt codePointBefore codePointCount offsetByCodePoints substring subSequence repeat matches
        replaceAll replaceFirst format formatted join valueOf copyValueOf indent`,
      builds: "new split getBytes/1",
    },
  },
  {
    types: boxTypes,
    methods: {
      total: `intValue longValue doubleValue floatValue shortValue byteValue charValue booleanValue toString equals hashCode
        compare compareUnsigned signum sum min max bitCount toHexString toBinaryString toOctalString isNaN isInfinite
        isFinite doubleToLongBits floatToIntBits doubleToRawLongBits floatToRawIntBits longBitsToDouble intBitsToFloat
        parseBoolean isDigit isLetter isLetterOrDigit isAlphabetic isWhitespace isSpaceChar isUpperCase isLowerCase
        isISOControl isSurrogate isHighSurrogate isLowSurrogate isJavaIdentifierStart isJavaIdentifierPart toUpperCase
        toLowerCase getNumericValue getType digit forDigit charCount numberOfLeadingZeros numberOfTrailingZeros valueOf`,
      strict: "compareTo",
      checks:
        "parseInt parseLong parseShort parseByte parseDouble parseFloat parseUnsignedInt parseUnsignedLong decode",
      builds: "new toChars",
    },
  },
  {
    types: inPackage("java.lang", "Math StrictMath"),
    methods: {
      total: `abs min max pow sqrt cbrt exp log log10 floor ceil round rint signum sin cos tan asin acos atan atan2 hypot
        toRadians toDegrees`,
      checks:
        "addExact subtractExact multiplyExact incrementExact decrementExact negateExact toIntExact floorDiv floorMod",
    },
  },
  {
    types: inPackage("java.math", "BigInteger BigDecimal"),
    methods: {
      total:
        "negate/0 abs/0 signum scale precision stripTrailingZeros toPlainString toBigInteger unscaledValue bitLength",
      strict: "add subtract multiply min max compareTo",
      partial: "new valueOf pow setScale round movePointLeft movePointRight shiftLeft shiftRight",
      checks: "divide remainder mod intValueExact longValueExact",
    },
  },
  {
    types: inPackage("java.time", "Duration Period Instant LocalDate LocalTime LocalDateTime ZoneId ZoneOffset"),
    methods: {
      total: "getYear getMonth getMonthValue getDayOfMonth getDayOfWeek getHour getMinute getSecond getSeconds isZero",
      strict: "isBefore isAfter compareTo",
      partial: `of ofNanos ofMillis ofSeconds ofMinutes ofHours ofDays ofEpochMilli ofEpochSecond between plus minus plusDays
        minusDays plusSeconds minusSeconds plusMonths plusYears toMillis toSeconds toEpochMilli atStartOfDay format`,
      checks: "parse",
    },
  },
  { types: ["java.time.format.DateTimeFormatter"], methods: { partial: "ofPattern format" } },
  { types: ["java.util.UUID"], methods: { checks: "fromString" } },
  { types: ["java.util.Locale"], methods: { total: "getLanguage getCountry", strict: "new of forLanguageTag" } },
  { types: ["java.nio.charset.Charset"], methods: { total: "name", partial: "forName" } },
  {
    types: ["java.util.regex.Pattern"],
    methods: { total: "pattern", strict: "quote", partial: "compile matches", copies: "matcher", builds: "split" },
  },
  { types: ["java.lang.Enum"], methods: { total: "name ordinal getDeclaringClass", strict: "compareTo" } },
  {
    types: ["java.lang.Class"],
    onlyHolds: true,
    methods: {
      total: "getName getSimpleName getTypeName getModifiers isArray isPrimitive isInterface isEnum isInstance",
      strict: "isAssignableFrom",
      finds: "getSuperclass getComponentType getCanonicalName getEnclosingClass",
      checks: "cast",
    },
  },
  {
    types: ["java.lang.reflect.Modifier"],
    methods: { total: "isPublic isProtected isPrivate isStatic isFinal isAbstract isTransient" },
  },
];

/** A row also holds for the methods that override its methods. Of two rows with one method, the first counts. */
export const rows: Row[] = [
  ...immutableRows,
  { types: ["java.lang.Number"], state: [anything], methods: { total: "intValue longValue doubleValue floatValue" } },
  { types: ["java.lang.Object"], methods: { total: "getClass", copies: "new" } },
  { types: ["java.lang.Object"], state: [anything], methods: { total: "toString hashCode equals" } },
  { types: ["java.lang.Comparable"], state: [anything], methods: { strict: "compareTo" } },
  { types: ["java.util.Objects"], methods: { total: "equals deepEquals hash hashCode toString/1" } },
  {
    types: ["java.util.Objects"],
    onlyHolds: true,
    methods: { total: "isNull nonNull", checks: "requireNonNull requireNonNullElse checkIndex" },
  },
  { types: ["java.lang.System"], methods: { total: "lineSeparator" } },
  { types: ["java.lang.System"], state: [contents], onlyHolds: true, methods: { changes: "arraycopy" } },
  { types: ["java.io.PrintStream"], state: [output], methods: { changes: "print println printf flush" } },
  {
    types: [
      "java.util.logging.Logger",
      "org.slf4j.LoggerFactory",
      "org.apache.logging.log4j.LogManager",
      "org.apache.commons.logging.LogFactory",
    ],
    methods: { total: "getLogger getLog" },
  },
  {
    types: ["java.lang.Throwable"],
    onlyHolds: true,
    state: [contents],
    methods: { finds: "getMessage getLocalizedMessage getCause" },
  },
  {
    types: [
      ...inPackage("java.lang", "Throwable Error AssertionError Exception RuntimeException IllegalArgumentException"),
      ...inPackage("java.lang", "IllegalStateException NullPointerException UnsupportedOperationException"),
      ...inPackage(
        "java.lang",
        "IndexOutOfBoundsException ArithmeticException NumberFormatException ClassCastException",
      ),
      ...inPackage("java.io", "IOException UncheckedIOException"),
      ...inPackage("java.util", "NoSuchElementException ConcurrentModificationException"),
    ],
    onlyHolds: true,
    methods: { copies: "new" },
  },
  {
    types: [...inPackage("java.lang", "CharSequence AbstractStringBuilder StringBuilder StringBuffer")],
    state: [text],
    methods: {
      total: "length isEmpty toString",
      strict: "indexOf lastIndexOf",
      partial: "charAt substring subSequence",
      copies: "new/0",
      builds: "new",
      appends: "append appendCodePoint insert delete deleteCharAt replace reverse setLength setCharAt",
    },
  },
  { types: ["java.util.StringJoiner"], state: [text], methods: { copies: "new", total: "length", appends: "add" } },
  {
    types: ["java.util.regex.Matcher"],
    state: [cursors, text],
    methods: { fetches: "group start end groupCount", changes: "find matches lookingAt reset" },
  },
  {
    types: inPackage("java.util", "Iterator ListIterator"),
    state: [cursors, contents],
    methods: { total: "hasNext hasPrevious nextIndex previousIndex", changes: "next previous" },
  },
  {
    types: ["java.lang.Iterable", ...inPackage("java.util", "Collection List Queue Deque Stack Map Map.Entry")],
    state: [contents],
    onlyHolds: true,
    methods: {
      total: "size isEmpty keySet values entrySet",
      strict: "of entry",
      copies: "iterator listIterator/0 stream toArray/0 copyOf",
      finds: "peekFirst peekLast getKey getValue",
      fetches: "getFirst getLast element peek",
      builds: "subList",
      changes: `add addAll addFirst addLast offer offerFirst offerLast push pop poll pollFirst pollLast put putAll
        putIfAbsent set setValue remove removeAll removeFirst removeLast retainAll clear toArray`,
      pipes: "forEach",
    },
  },
  { types: ["java.util.List"], state: [contents], methods: { fetches: "get" } },
  {
    types: inPackage("java.util", "Collection List Set Map"),
    state: [contents],
    methods: {
      total: "contains containsKey containsValue indexOf lastIndexOf",
      strict: "containsAll",
      finds: "get getOrDefault",
    },
  },
  { types: ["java.util.Set"], onlyHolds: true, state: [contents], methods: { partial: "of", copies: "copyOf" } },
  {
    types: [
      ...inPackage("java.util", "ArrayList LinkedList ArrayDeque Vector Stack HashSet LinkedHashSet TreeSet"),
      ...inPackage("java.util", "HashMap LinkedHashMap TreeMap IdentityHashMap EnumMap"),
      ...inPackage("java.util.concurrent", "ConcurrentHashMap CopyOnWriteArrayList ConcurrentLinkedQueue"),
    ],
    state: [contents],
    onlyHolds: true,
    methods: { copies: "new/0", builds: "new" },
  },
  {
    types: inPackage("java.util.concurrent.atomic", "AtomicInteger AtomicLong AtomicBoolean AtomicReference"),
    state: [contents],
    onlyHolds: true,
    methods: {
      copies: "new",
      finds: "get",
      changes: "set getAndSet compareAndSet incrementAndGet decrementAndGet getAndIncrement getAndDecrement addAndGet",
    },
  },
  {
    types: ["java.util.Collections"],
    onlyHolds: true,
    methods: {
      total: "emptyList emptySet emptyMap singleton singletonList singletonMap",
      strict: "unmodifiableList unmodifiableSet unmodifiableMap unmodifiableCollection",
    },
  },
  {
    types: inPackage("java.util", "Collections Arrays"),
    state: [contents],
    methods: {
      total: "toString deepToString hashCode deepHashCode equals deepEquals",
      fetches: "binarySearch min max frequency",
      builds: "copyOf copyOfRange",
      changes: "sort reverse swap fill addAll",
    },
  },
  { types: ["java.util.Arrays"], onlyHolds: true, methods: { copies: "asList stream/1" } },
  {
    types: inPackage("java.util", "Optional OptionalInt OptionalLong OptionalDouble"),
    onlyHolds: true,
    methods: {
      total: "empty ofNullable isPresent isEmpty",
      strict: "of",
      finds: "orElse",
      checks: "get getAsInt getAsLong getAsDouble orElseThrow/0",
      stages: "map flatMap filter",
      pipes: "orElseGet orElseThrow ifPresent",
    },
  },
  {
    types: inPackage("java.util.stream", "Stream IntStream LongStream DoubleStream"),
    methods: {
      stages: `of empty range rangeClosed concat filter map mapToInt mapToLong mapToDouble mapToObj flatMap boxed distinct
        sorted limit skip peek takeWhile dropWhile toList toArray min max average findFirst findAny`,
      pipes: "count sum reduce collect anyMatch allMatch noneMatch forEach forEachOrdered",
    },
  },
  {
    types: ["java.util.stream.Collectors"],
    methods: {
      stages: `toList toSet toUnmodifiableList toUnmodifiableSet toMap/2 toMap/3 joining counting groupingBy/1 groupingBy/2
        partitioningBy mapping summingInt summingLong`,
    },
  },
  {
    types: ["java.util.Comparator"],
    methods: {
      stages: `comparing comparingInt comparingLong comparingDouble naturalOrder reverseOrder nullsFirst nullsLast
        reversed thenComparing thenComparingInt thenComparingLong`,
    },
  },
];
