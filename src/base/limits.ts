const KB = 1024;
const MB = 1024 * KB;

/** Every stated limit. docs/limits.md explains them. */
export const limits = {
  requestBytes: 1 * MB,
  waitingCalls: 200,
  files: 200_000,
  javaFileBytes: 8 * MB,
  /** How deeply brackets may be nested in a source file. */
  nesting: 500,
  otherFileBytes: 4 * MB,
  jarBytes: 512 * MB,
  freeCacheMb: 100,
  argumentLength: 2_000,
  defaultPageItems: 50,
  pageItems: 1_000,
  checkLines: 100,
  defaultPageBytes: 8 * KB,
  pageBytes: 39_000,
  codeLineLength: 160,
  sourceLineLength: 2_000,
  symbols: 20,
  depth: 10,
  treeNodes: 1_000,
  treeSearches: 100,
  sweepSeconds: 40,
  /** How long a call waits for a library's sources, and for the list of its versions. */
  sourcesSeconds: 30,
  versionsSeconds: 40,
  /** Changes in one java_batch. */
  batchChanges: 200,
  runs: 4,
  keptRuns: 20,
  runSeconds: 600,
  /** The time that one JVM gets to find out which classes hold tests. */
  discoverySeconds: 60,
  copiedFileBytes: 512 * MB,
  programOutputBytes: 6 * KB,
  stdinBytes: 512 * KB,
  /** The number of watches in one run, and of expressions in each watch. */
  watches: 20,
  defaultHits: 20,
  namedThrows: 3,
  breakpoints: 50,
  fewestSamples: 20,
  recordingSeconds: 120,
  recordingBytes: 512 * MB,
  impactSearches: 40,
  /** Calls of extensions that run at once, including those that extensions make to each other. */
  extensionCalls: 16,
  extensionLoadSeconds: 30,
  extensionHeapMb: 1024,
  /** How far below its folders `java_workspaces` looks for projects. */
  projectDepth: 4,
} as const;
