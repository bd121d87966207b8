'use strict';

const host = require('internal/host');

function now() {
  const [seconds, nanoseconds] = host.call('process.clock');
  return seconds * 1e3 + nanoseconds / 1e6;
}

class PerformanceEntry {
  /**
   * @param {string} name
   * @param {string} entryType
   * @param {number} startTime
   * @param {number} duration
   * @param {unknown} [detail]
   */
  constructor(name, entryType, startTime, duration, detail = null) {
    this.name = `${name}`;
    this.entryType = entryType;
    this.startTime = startTime;
    this.duration = duration;
    this.detail = detail;
  }

  toJSON() {
    return { ...this };
  }
}

/** @type {PerformanceEntry[]} */
let entries = [];

/** @param {PerformanceEntry} entry */
function record(entry) {
  entries.push(entry);
  return entry;
}

/** @param {string | number} mark */
function timeOf(mark) {
  if (typeof mark === 'number') return mark;
  const found = entries.findLast((entry) => entry.entryType === 'mark' && entry.name === mark);
  if (!found) throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError');
  return found.startTime;
}

/**
 * @param {string} name
 * @param {string | {start?: string | number, end?: string | number, duration?: number, detail?: unknown}} [from]
 * @param {string} [to]
 */
function measure(name, from = {}, to) {
  const { start, end = to, duration, detail } = typeof from === 'object' ? from : { start: from };
  const ended = end !== undefined ? timeOf(end) : start !== undefined && duration !== undefined ? timeOf(start) + duration : now();
  const began = start !== undefined ? timeOf(start) : ended - (duration ?? ended);
  return record(new PerformanceEntry(name, 'measure', began, ended - began, detail));
}

const clearing = (/** @type {string} */ type) => (/** @type {string=} */ name) => {
  entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
};
const getEntries = () => entries.toSorted((a, b) => a.startTime - b.startTime);

const performance = {
  timeOrigin: Date.now() - now(),
  now, measure, getEntries,
  mark: (/** @type {string} */ name, { startTime = now(), detail = null } = {}) => record(new PerformanceEntry(name, 'mark', startTime, 0, detail)),
  clearMarks: clearing('mark'),
  clearMeasures: clearing('measure'),
  getEntriesByType: (/** @type {string} */ type) => getEntries().filter((entry) => entry.entryType === type),
  getEntriesByName: (/** @type {string} */ name, /** @type {string=} */ type) =>
    getEntries().filter((entry) => entry.name === name && (type === undefined || entry.entryType === type)),
  toJSON: () => ({ timeOrigin: performance.timeOrigin }),
};
host.lacking(performance, 'performance', ['eventLoopUtilization', 'timerify', 'markResourceTiming', 'clearResourceTimings']);

module.exports = { performance, PerformanceEntry };
host.lacking(module.exports, 'perf_hooks', [
  'Performance', 'PerformanceMark', 'PerformanceMeasure', 'PerformanceObserver', 'PerformanceObserverEntryList',
  'PerformanceResourceTiming', 'createHistogram', 'eventLoopUtilization', 'monitorEventLoopDelay', 'timerify',
]);
