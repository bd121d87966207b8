'use strict';
// node:dns/promises

const host = require('internal/host');
const { Resolver, QUESTIONS } = require('internal/dns/resolver');

const ERROR_NAMES = [
  'NODATA', 'FORMERR', 'SERVFAIL', 'NOTFOUND', 'NOTIMP', 'REFUSED', 'BADQUERY', 'BADNAME', 'BADFAMILY', 'BADRESP', 'CONNREFUSED', 'TIMEOUT',
  'FILE', 'NOMEM', 'DESTRUCTION', 'BADSTR', 'BADFLAGS', 'NONAME', 'BADHINTS', 'NOTINITIALIZED', 'LOADIPHLPAPI', 'ADDRGETNETWORKPARAMS', 'CANCELLED',
];

/** @type {Record<string, any>} */
const promises = { ...require('internal/dns/lookup'), Resolver, EOF: 'EOF' };
for (const name of ERROR_NAMES) promises[name] = `E${name}`;

/** @type {Record<string, any>} */
const shared = new Resolver();
for (const method of [...QUESTIONS, 'getServers', 'setServers']) promises[method] = shared[method].bind(shared);
host.lacking(promises, 'dns', ['lookupService']);

module.exports = promises;
