/** Rows with their columns aligned. */
export function table(rows: string[][], indent = ""): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => (indent + row.map((cell, at) => cell.padEnd(width(at))).join("  ")).trimEnd()).join("\n");
}
