'use strict';
// Node has most functions in a synchronous, a callback and a promise form. Here each is written once, as a generator
// that yields the host operations that it needs, and these run it in each form.

const host = require('internal/host');
const check = require('internal/io/arguments');

/** @typedef {[name: string, args: object, signal?: AbortSignal | null] | {value: unknown}} Step An operation, or a value to await. */
/** @template [T=any] @typedef {Generator<Step, T, any>} Steps */
/** @typedef {(...args: any[]) => Steps} Procedure */

/**
 * @template T
 * @param {Steps<T>} steps
 * @returns {T}
 */
function runNow(steps) {
  let next = steps.next();
  while (!next.done) {
    let result;
    try {
      result = Array.isArray(next.value) ? host.call(next.value[0], next.value[1]) : next.value.value;
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

/**
 * A caller that takes the first step itself gets bad arguments as a throw rather than as a rejection.
 * @template T
 * @param {Steps<T>} steps
 * @returns {Promise<T>}
 */
async function runLater(steps, next = steps.next()) {
  while (!next.done) {
    let result;
    try {
      result = await (Array.isArray(next.value) ? host.start(next.value[0], next.value[1], { signal: next.value[2] }) : next.value.value);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

/**
 * @template {Function} F
 * @param {F} form
 * @param {string} name
 */
const named = (form, name) => Object.defineProperty(form, 'name', { value: name });

/** @param {Procedure} procedure */
const syncForm = (procedure) => named((/** @type {any[]} */ ...args) => runNow(procedure(...args)), `${procedure.name}Sync`);

/** @param {Procedure} procedure */
const promiseForm = (procedure) => named((/** @type {any[]} */ ...args) => runLater(procedure(...args)), procedure.name);

/**
 * @param {Procedure} procedure
 * @param {(value: any) => unknown[]} [results] the callback's arguments after the error
 */
function callbackForm(procedure, results) {
  return named((/** @type {any[]} */ ...args) => {
    const last = args.findLastIndex((value) => value !== undefined);
    const done = check.callback(args[last], 'cb');
    const steps = procedure(...args.slice(0, last));
    check.settle(runLater(steps, steps.next()), done, results);
  }, procedure.name);
}

module.exports = { runNow, runLater, syncForm, promiseForm, callbackForm };
