/** A small seeded generator, so that a failing round can be run again. */
export function seeded(seed) {
  let state = seed;
  const below = (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * n);
  };
  const pick = (items) => items[below(items.length)];
  const sample = (items, n) => {
    const left = [...items];
    return Array.from({ length: Math.min(n, left.length) }, () => left.splice(below(left.length), 1)[0]);
  };
  return { below, pick, sample };
}
