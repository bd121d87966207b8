// Package js is the home of the JavaScript runtime, which a gateway links only when it has a TypeScript plugin.
//
// Package engine runs the language, node adds Node's globals and modules, thirdparty holds the libraries behind some of
// those, and bridge connects a plugin to the gateway. All their JavaScript is type-checked with tsconfig.json.
package js
