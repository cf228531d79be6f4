// SHA-256 (FIPS 180-4). The browser's own `crypto.subtle` is unavailable on plain http.

const PRIMES = Array.from({ length: 312 }, (_, n) => n).filter(isPrime);
const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const ROUND_CONSTANTS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const FIRST_HASH = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));

/**
 * @param {string} text
 * @returns {string} the hash in hex
 */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  const words = new DataView(padded.buffer);
  words.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));

  let hash = FIRST_HASH;
  for (let block = 0; block < padded.length; block += 64) {
    const schedule = Array.from({ length: 16 }, (_, index) => words.getInt32(block + 4 * index));
    for (let index = 16; index < 64; index++) {
      const [early, late] = [schedule[index - 15], schedule[index - 2]];
      const mixed =
        (turn(early, 7) ^ turn(early, 18) ^ (early >>> 3)) +
        (turn(late, 17) ^ turn(late, 19) ^ (late >>> 10));
      schedule.push((schedule[index - 16] + schedule[index - 7] + mixed) | 0);
    }
    const last = schedule.reduce(([a, b, c, d, e, f, g, h], word, round) => {
      const first =
        h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[round] + word;
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, index) => (word + last[index]) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

/**
 * @param {number} word
 * @param {number} bits
 */
function turn(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}

/** @param {number} number */
function isPrime(number) {
  for (let factor = 2; factor * factor <= number; factor++) if (number % factor === 0) return false;
  return number > 1;
}
