'use strict';
// The globals of URLs, fetch and web streams, each loaded on first use.

const WEB_STREAMS = /** @type {const} */ ([
  'ReadableStream', 'ReadableStreamDefaultReader', 'ReadableStreamBYOBReader', 'ReadableStreamBYOBRequest', 'ReadableByteStreamController',
  'ReadableStreamDefaultController', 'WritableStream', 'WritableStreamDefaultWriter', 'WritableStreamDefaultController', 'TransformStream',
  'TransformStreamDefaultController', 'ByteLengthQueuingStrategy', 'CountQueuingStrategy', 'TextEncoderStream', 'TextDecoderStream',
  'CompressionStream', 'DecompressionStream',
]);

module.exports = {
  URL: () => require('internal/url/url').URL,
  URLSearchParams: () => require('internal/url/search_params').URLSearchParams,
  fetch: () => require('internal/fetch/fetch').fetch,
  Headers: () => require('internal/fetch/headers').Headers,
  Request: () => require('internal/fetch/request').Request,
  Response: () => require('internal/fetch/response').Response,
  FormData: () => require('internal/fetch/form_data').FormData,
  Blob: () => require('internal/blob').Blob,
  File: () => require('internal/blob').File,
  WebSocket: () => require('internal/websocket').WebSocket,
  MessageEvent: () => require('internal/websocket').MessageEvent,
  CloseEvent: () => require('internal/websocket').CloseEvent,
  ...Object.fromEntries(WEB_STREAMS.map((name) => [name, () => require('stream/web')[name]])),
};
