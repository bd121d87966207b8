'use strict';
// The order of text in English: by letter, then by accent, then by case. Other scripts follow their code points.

const host = require('internal/host');

/** The place of each printable ASCII character in Unicode's order, by its code. Both cases of a letter share one. */
const ranks = new Uint8Array(128);
[...' _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz'].forEach((char, place) => {
  ranks[char.charCodeAt(0)] = ranks[char.toUpperCase().charCodeAt(0)] = place + 1;
});

/**
 * Gives undefined if the answer depends on a character that is not printable ASCII.
 * @type {(a: string, b: string, byCase: boolean) => number | undefined}
 */
function compareASCII(a, b, byCase) {
  let tie = 0;
  for (let i = 0; i < a.length || i < b.length; i++) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if ((i < a.length && !ranks[x]) || (i < b.length && !ranks[y])) return undefined;
    if (x === y) continue;
    if (ranks[x] !== ranks[y]) return (ranks[x] ?? 0) < (ranks[y] ?? 0) ? -1 : 1;
    tie ||= x > y ? -1 : 1;
  }
  return byCase ? tie : 0;
}

/** @type {Record<string, string | undefined>} The letters that sort as others with an accent, but do not decompose. */
const spelledAs = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ð: 'd', ł: 'l', ħ: 'h', ς: 'σ' };
/** Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, cedilla, ogonek, macron. */
const accents = '\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304';

/**
 * White space, then punctuation, symbols, digits and letters.
 * @param {string} char
 */
function weightOf(char) {
  const code = char.codePointAt(0) ?? 0;
  const fraction = code / 0x110000;
  if (code < 128 && ranks[code]) return ranks[code];
  if (/\s/.test(char)) return fraction;
  const after = /\p{P}/u.test(char) ? '%' : /\p{Sc}/u.test(char) ? '$' : /\p{S}/u.test(char) ? '~' : /\p{N}/u.test(char) ? '9' : 'z';
  return ranks[after.charCodeAt(0)] + fraction;
}

/**
 * The weights of a text's letters, accents and cases.
 * @param {string} text
 */
function keyOf(text) {
  /** @type {number[][]} */
  const [letters, marks, cases] = [[], [], []];
  for (const char of text.normalize('NFKD').replace(/(?!\s)[\p{Cc}\p{Cf}]/gu, '')) {
    if (char >= '\u0300' && char <= '\u036f') {
      marks.push(accents.indexOf(char) + 1 || char.charCodeAt(0));
      continue;
    }
    const lower = char.toLowerCase();
    for (const letter of spelledAs[lower] ?? lower) {
      letters.push(weightOf(letter));
      marks.push(0);
      cases.push(lower === char ? 0 : 1);
    }
    if (spelledAs[lower]) marks.push(accents.length + 1);
  }
  return { letters, marks, cases };
}

/** @type {(a: number[], b: number[]) => number} */
function compareWeights(a, b) {
  const at = a.findIndex((weight, i) => weight !== b[i]);
  return Math.sign(at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at]);
}

/** @type {(a: string, b: string, byAccent: boolean, byCase: boolean) => number} */
function compareAny(a, b, byAccent, byCase) {
  const [x, y] = [keyOf(a), keyOf(b)];
  return compareWeights(x.letters, y.letters) || (byAccent && compareWeights(x.marks, y.marks)) || (byCase ? compareWeights(x.cases, y.cases) : 0);
}

/** @type {(locales?: string | string[], options?: Intl.CollatorOptions) => (a: unknown, b: unknown) => number} */
module.exports = (locales = [], { sensitivity = 'variant', numeric, ignorePunctuation, caseFirst } = {}) => {
  if (caseFirst === 'upper') host.missing('Intl.Collator with caseFirst')();
  if (!['base', 'accent', 'case', 'variant'].includes(sensitivity)) throw new RangeError(`Invalid sensitivity: ${sensitivity}`);
  const [byAccent, byCase] = ['accent', 'case'].map((level) => sensitivity === level || sensitivity === 'variant');
  if (!/^en-/.test(String(locales))) require('./service').reportFallback(locales);
  const prepare = (/** @type {unknown} */ value) => {
    const text = ignorePunctuation ? `${value}`.replace(/[\p{P}\s]/gu, '') : `${value}`;
    // A number that begins with its length sorts by its value.
    return numeric ? text.replace(/0*(\d+)/g, (_, digits) => String(digits.length).padStart(3, '0') + digits) : text;
  };
  return (first, second) => {
    const a = prepare(first);
    const b = prepare(second);
    return compareASCII(a, b, byCase) ?? compareAny(a, b, byAccent, byCase);
  };
};
