'use strict';
// Intl.Segmenter for graphemes, by the pattern of Unicode's annex 29. Words and sentences would need dictionaries.

const host = require('internal/host');

function graphemePattern() {
  const [lead, vowel, trail, syllable] = ['[\u1100-\u115f\ua960-\ua97c]', '[\u1160-\u11a7\ud7b0-\ud7c6]', '[\u11a8-\u11ff\ud7cb-\ud7fb]', '[\uac00-\ud7a3]'];
  const hangul = `${lead}*(?:${vowel}+|${syllable}${vowel}*)${trail}*|${lead}+|${trail}+`;
  const extend = String.raw`[\p{Grapheme_Extend}\p{Emoji_Modifier}]`;
  const emoji = String.raw`\p{Extended_Pictographic}(?:${extend}*\u200d\p{Extended_Pictographic})*`;
  const consonant = '[\u0915-\u0939\u0958-\u095f\u0995-\u09b9\u0a95-\u0ab9\u0b15-\u0b39\u0c15-\u0c39\u0d15-\u0d3a]';
  const conjunct = `${consonant}(?:${extend}*[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d]\u200d?${consonant})+`;
  const control = String.raw`(?!\u200d|${extend})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]`;
  const core = String.raw`${hangul}|\p{Regional_Indicator}{2}|${emoji}|${conjunct}|[^]`;
  return new RegExp(String.raw`\r\n|${control}|(?:${core})(?:${extend}|[\u200d\p{Mc}\u0e33\u0eb3])*`, 'gu');
}

/** @type {RegExp | undefined} */
let graphemes;

class Segmenter {
  #granularity;

  /** @param {unknown} [_locales] @param {Intl.SegmenterOptions} [options] */
  constructor(_locales, options) {
    this.#granularity = options?.granularity ?? 'grapheme';
  }

  /** @param {unknown} text */
  segment(text) {
    if (this.#granularity !== 'grapheme') host.missing(`Intl.Segmenter with the granularity ${this.#granularity}`)();
    const input = `${text}`;
    function* segments() {
      for (const match of input.matchAll((graphemes ??= graphemePattern()))) yield { segment: match[0], index: match.index, input };
    }
    const containing = (at = 0) => segments().find(({ segment, index }) => at >= index && at < index + segment.length);
    return { [Symbol.iterator]: segments, containing };
  }

  resolvedOptions() {
    return { locale: 'en-US', granularity: this.#granularity };
  }
}

module.exports = Segmenter;
