'use strict';

const { invalidType, invalidValue } = require('internal/errors');

const colors = /** @type {Record<string, [number, number]>} */ (require('util').inspect.colors);

/** @param {any} stream */
function takesColor(stream) {
  if (process.env.FORCE_COLOR !== undefined) return ['', '1', '2', '3', 'true'].includes(process.env.FORCE_COLOR);
  return Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

/** @type {(format: string | string[], text: string, options?: {validateStream?: boolean, stream?: object}) => string} */
module.exports = function styleText(format, text, { validateStream = true, stream } = {}) {
  if (typeof text !== 'string') throw invalidType('text', 'string', text);
  const styles = [format].flat().filter((name) => name !== 'none');
  const unknown = styles.findIndex((name) => !colors[name]);
  if (unknown >= 0) throw invalidValue('format', styles[unknown], `must be one of: ${Object.keys(colors).join(', ')}`);
  if (validateStream && !takesColor(stream ?? process.stdout)) return text;
  return styles.reduceRight((inner, name) => `\x1b[${colors[name][0]}m${inner}\x1b[${colors[name][1]}m`, text);
};
