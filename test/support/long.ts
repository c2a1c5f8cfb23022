/** `npm run test:long` adds the slow variants of what `npm test` covers. */
export const isLong = process.env.MODE === "long";
