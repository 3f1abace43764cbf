// Repeatable randomness, and how much of a long seeded test to run.

/** The same numbers for the same seed, from a 32-bit xorshift. */
export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const below = (limit: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}

/** `PATCHBAY_ROUNDS` asks for the long version. */
export const rounds = (quick: number) => Number(process.env.PATCHBAY_ROUNDS ?? quick);
