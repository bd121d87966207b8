'use strict';
// The text of console.table.

const { inspect } = require('util');

const isObject = (/** @type {unknown} */ value) => typeof value === 'object' && value !== null;

/** @param {any} value */
function cell(value) {
  const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
  return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
}

/** East Asian characters and emoji take two columns, and marks none. */
const width = (/** @type {string} */ text) =>
  [...text.replace(/\p{M}/gu, '').replace(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu, '  ')].length;

/**
 * @param {any} data
 * @param {string[]} [wanted]
 * @returns {string[][]} with the headings first
 */
function rowsOf(data, wanted) {
  if (data instanceof Map) return [['(iteration index)', 'Key', 'Values'], ...[...data].map((pair, i) => [`${i}`, ...pair.map(cell)])];
  if (data instanceof Set) return [['(iteration index)', 'Values'], ...[...data].map((value, i) => [`${i}`, cell(value)])];
  const values = Object.values(data);
  const columns = wanted ?? [...new Set(values.filter(isObject).flatMap(Object.keys))];
  const hasPlain = !wanted && !values.every(isObject);
  const rows = Object.entries(data).map(([index, row]) => [
    index,
    ...columns.map((name) => (isObject(row) && Object.hasOwn(row, name) ? cell(Reflect.get(row, name)) : '')),
    ...(hasPlain ? [isObject(row) ? '' : cell(row)] : []),
  ]);
  return [['(index)', ...columns, ...(hasPlain ? ['Values'] : [])], ...rows];
}

/** @type {(data: object, columns?: string[]) => string} */
module.exports = (data, columns) => {
  const rows = rowsOf(data, columns);
  const widths = rows[0].map((_, i) => rows.reduce((most, row) => Math.max(most, width(row[i])), 0));
  const [head, ...body] = rows.map((row) => `│ ${row.map((text, i) => text + ' '.repeat(widths[i] - width(text))).join(' │ ')} │`);
  const rule = (/** @type {string} */ ends) => ends[0] + widths.map((size) => '─'.repeat(size + 2)).join(ends[1]) + ends[2];
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
};
