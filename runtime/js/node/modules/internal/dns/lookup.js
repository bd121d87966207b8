'use strict';
// dns.lookup: names as the system resolves them, the hosts file included.

const host = require('internal/host');
const { invalidType, invalidValue } = require('internal/errors');
const { isIP } = require('internal/net/ip');
const { familyNumber } = require('internal/net/support');

/** @typedef {{address: string, family: number}} Address */

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
let defaultOrder = 'verbatim';

const getDefaultResultOrder = () => defaultOrder;

/** @param {string} order */
function setDefaultResultOrder(order) {
  if (!ORDERS.includes(order)) throw invalidValue('dnsOrder', order, `must be one of: '${ORDERS.join("', '")}'`);
  defaultOrder = order;
}

/**
 * @param {string} hostname
 * @param {any} [options] or a family
 * @returns {Promise<Address | Address[]>}
 */
function lookup(hostname, options) {
  if (typeof hostname !== 'string') throw invalidType('hostname', 'string', hostname);
  const { family, all, verbatim, order = verbatim === false ? 'ipv4first' : defaultOrder } = typeof options === 'number' ? { family: options } : options ?? {};
  /** @type {Promise<Address[]>} */
  const found = isIP(hostname) ? Promise.resolve([{ address: hostname, family: isIP(hostname) }])
    : host.start('dns.lookup', { host: hostname, family: familyNumber(family) });
  return found.then((addresses) => {
    if (order !== 'verbatim') addresses.sort((a, b) => (a.family - b.family) * (order === 'ipv4first' ? 1 : -1));
    return all ? addresses : addresses[0];
  });
}

module.exports = { lookup, getDefaultResultOrder, setDefaultResultOrder };
