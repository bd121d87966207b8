'use strict';
// Turns a request of the host's own server (network.Exchange in Go) into Node's req and res.

const { EventEmitter } = require('events');
const { ServerConnection } = require('internal/http/connection');
const { Socket } = require('internal/net/socket');

/**
 * @param {import('internal/net/support').Connection & {head: string, encrypted: boolean}} description
 * @returns {{req: import('internal/http/connection').Request, res: import('internal/http/connection').Response}}
 */
function open(description) {
  // Paused, so that the body stays with the host until the handler reads it.
  const socket = new Socket({ allowHalfOpen: true }).pause();
  if (description.encrypted) Object.assign(socket, { encrypted: true });
  socket._adopt(description);
  let opened;
  const server = new EventEmitter().on('request', (req, res) => { opened = { req, res }; });
  new ServerConnection(server, socket, { single: true, maxHeaderSize: Infinity }).feed(Buffer.from(description.head, 'latin1'));
  if (!opened) throw new Error('The request is not one that Node.js accepts');
  // Reading on leads to the end, which closes the socket and tells the handler.
  const resume = () => socket.resume();
  if (socket.isPaused()) socket._operations.start('http.await', { handle: description.handle }, resume, resume);
  return opened;
}

module.exports = { open };
