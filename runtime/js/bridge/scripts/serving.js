'use strict';
// HTTP routes, RPC methods and services.

const host = require('internal/host');
const config = require('./config');
const ledger = require('./ledger');

/** @import { Facts, Foreign } from './types' */

/** How long a method may take to respond after its handler has returned. */
const RESPOND_WAIT_MS = 30_000;

/**
 * A failure is logged here, since the gateway stops waiting when the request ends.
 * @param {Function} handler
 * @param {Facts} facts
 * @param {(returned: unknown) => boolean} declines
 */
async function serve(handler, { ticket, name: path }, declines) {
  const { req, res } = require('internal/http/exchange').open(host.call('bridge.exchange', ticket));
  try {
    const returned = await handler(req, res);
    return { declined: declines(returned) && !res.headersSent };
  } catch (error) {
    require('./logger').plain.error('an HTTP handler failed for %s:', path, error);
    return { failed: !res.writableEnded };
  }
}

/** @param {Foreign} route */
exports.registerHttpRoute = function registerHttpRoute(route) {
  if (!ledger.needName(route?.path, 'route', 'path')) return;
  const path = route.path.trim().replace(/^\/?/, '/');
  // Routes of the releases that had no auth field checked their callers themselves.
  const { auth = 'plugin', match } = route;
  if (auth !== 'plugin' && auth !== 'gateway') return ledger.report(`the route "${path}" has the auth "${auth}", which is neither "gateway" nor "plugin"`);
  if (route.auth === undefined) ledger.report(`the route "${path}" states no auth, so anybody who reaches the gateway can call it`);
  if (ledger.needFunction(route.handler, `the route "${path}"`, 'handler')) {
    ledger.add({ kind: 'route', name: path, auth, prefix: match === 'prefix' }, (facts) => serve(route.handler.bind(route), facts, (returned) => returned === false));
  }
};

/** @param {Function} handler */
exports.registerHttpHandler = function registerHttpHandler(handler) {
  if (ledger.needFunction(handler, 'its call of api.registerHttpHandler', 'handler')) {
    ledger.add({ kind: 'fallback', name: '', auth: 'plugin' }, (facts) => serve(handler, facts, (returned) => !returned));
  }
};

/**
 * @param {string} method
 * @param {Function} handler
 * @param {Foreign} [options]
 */
exports.registerGatewayMethod = function registerGatewayMethod(method, handler, options) {
  if (!ledger.needName(method, 'method')) return;
  const name = method.trim();
  if (typeof (options?.scope ?? '') !== 'string') return ledger.report(`the method "${name}" has a scope that is not a text`);
  if (!ledger.needFunction(handler, `the method "${name}"`, 'handler')) return;
  ledger.add({ kind: 'method', name, scope: options?.scope }, ({ params = {} }) => callMethod(name, handler, params));
};

/**
 * @param {string} method
 * @param {Function} handler
 * @param {unknown} params
 */
function callMethod(method, handler, params) {
  return new Promise((resolve, reject) => {
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    let responded = false;
    const respond = (/** @type {unknown} */ ok, /** @type {Foreign} */ payload, /** @type {Foreign} */ error) => {
      const message = String(error?.message ?? error ?? payload?.error?.message ?? payload?.error ?? `the method ${method} failed`);
      resolve({ ok: Boolean(ok), payload: require('./messages').plain(payload) ?? undefined, code: typeof error?.code === 'string' ? error.code : undefined, message });
      responded = true;
      clearTimeout(timer);
    };
    const context = require('./absent').lacking('context', 'broadcast broadcastToConnIds nodeSendToSession', { logGateway: require('./logger').plain, getRuntimeConfig: config.whole });
    const run = async () => handler({ req: { type: 'req', method, params }, params, client: null, isWebchatConnect: () => false, context, respond });
    run().then((returned) => {
      if (responded) return;
      if (returned !== undefined) respond(true, returned, undefined);
      else timer = setTimeout(reject, RESPOND_WAIT_MS, new Error(`the method ${method} never called respond`));
    }).catch((error) => (responded ? require('./logger').plain.error(`the method ${method} failed after it had responded:`, error) : reject(error)));
  });
}

/** @param {Foreign} service */
exports.registerService = function registerService(service) {
  const name = String(service?.id ?? service?.name ?? ledger.setup.id);
  if (!ledger.needFunction(service?.start ?? service?.stop, `the service "${name}"`, 'start')) return;
  ledger.add({ kind: 'service', name }, async ({ reason }) => {
    const context = config.attach({ workspaceDir: config.agent()?.workspace, stateDir: ledger.setup.stateDir, logger: require('./logger').plain }, 'config');
    await (reason === 'stop' ? service.stop?.(context) : service.start?.(context));
  });
};
