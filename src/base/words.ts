/** "1 file", "2 files". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  return `${n} ${n === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more". */
export function some(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** Cuts text to about `length` characters, keeping the part around `focus`. */
export function clip(text: string, length: number, focus = 0): string {
  if (text.length <= length) return text;
  const start = Math.max(0, Math.min(focus - Math.floor(length / 3), text.length - length));
  const kept = text.slice(start, start + length).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  return `${start > 0 ? "…" : ""}${kept}${start + length < text.length ? "…" : ""}`;
}
