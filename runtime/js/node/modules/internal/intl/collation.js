'use strict';
// The order of text. The host knows all of Unicode and many languages; plain English is quicker here.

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

/** @type {(locales?: string | string[], options?: Intl.CollatorOptions) => (a: unknown, b: unknown) => number} */
module.exports = (locales = [], { sensitivity = 'variant', numeric, ignorePunctuation, caseFirst } = {}) => {
  if (caseFirst === 'upper') host.missing('Intl.Collator with caseFirst')();
  const level = { base: 1, accent: 2, case: 3, variant: 3 }[sensitivity];
  if (!level) throw new RangeError(`Value ${sensitivity} out of range for Intl.Collator options property sensitivity`);
  const language = String([locales].flat()[0] ?? 'en').split('-u-')[0];
  const english = language === 'en' || language.startsWith('en-');
  const prepare = (/** @type {unknown} */ value) => {
    let text = ignorePunctuation ? `${value}`.replace(/[\p{P}\s]/gu, '') : `${value}`;
    if (sensitivity === 'case') text = text.normalize('NFD').replace(/\p{M}/gu, '');
    // A number that begins with its length sorts by its value.
    return numeric ? text.replace(/0*(\d+)/g, (_, digits) => String(digits.length).padStart(3, '0') + digits) : text;
  };
  return (first, second) => {
    const a = prepare(first);
    const b = prepare(second);
    return (english ? compareASCII(a, b, level === 3) : undefined) ?? host.call('intl.compare', [`${language}-u-ks-level${level}`, a, b]);
  };
};
