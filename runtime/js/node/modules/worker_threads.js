'use strict';
// A plugin has one thread, which is the main one.

const host = require('internal/host');

module.exports = {
  isMainThread: true, isInternalThread: false, threadId: 0, parentPort: null, workerData: null, resourceLimits: {},
  markAsUncloneable: (/** @type {object} */ value) => void require('internal/web/clone').uncloneable.add(value),
};
for (const name of ['MessageChannel', 'MessagePort']) host.lazy(module.exports, name, () => Reflect.get(globalThis, name));
host.lacking(module.exports, 'worker_threads', [
  'BroadcastChannel', 'Worker', 'getEnvironmentData', 'isMarkedAsUntransferable', 'markAsUntransferable',
  'moveMessagePortToContext', 'postMessageToThread', 'receiveMessageOnPort', 'setEnvironmentData',
]);
