// Package cryptography is the Go side of Node's crypto module. No operation keeps anything: the state of a hash or
// a cipher travels with each call, so one that is dropped half way leaks nothing.
package cryptography

import (
	"context"
	"crypto/rand"
	"crypto/subtle"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// maxLength bounds the bytes that one call may ask for.
const maxLength = 64 << 20

// Ops returns the operations of crypto.
func Ops() engine.Ops {
	return engine.Ops{
		"crypto.random": pure(random), "crypto.equal": pure(equal),
		"crypto.absorb": pure(absorb), "crypto.digest": pure(digest), "crypto.hmac": pure(authenticate),
		"crypto.pbkdf2": pure(derivePBKDF2), "crypto.hkdf": pure(deriveHKDF), "crypto.scrypt": pure(deriveScrypt),
		"crypto.transform": pure(transform), "crypto.tag": pure(tag),
		"crypto.generateKey": pure(generateKey), "crypto.parseKey": pure(parseKey), "crypto.publicKey": pure(publicKey), "crypto.encodeKey": pure(encodeKey),
		"crypto.fromJWK": pure(fromJWK), "crypto.toJWK": pure(toJWK), "crypto.fromRaw": pure(fromRaw),
		"crypto.sign": pure(sign), "crypto.verify": pure(verify), "crypto.agree": pure(agree),
		"crypto.encrypt": pure(encryptRSA), "crypto.decrypt": pure(decryptRSA),
	}
}

func pure[In, Out any](f func(In) (Out, error)) engine.Op {
	return engine.Pure(func(_ context.Context, _ *engine.Host, in In) (Out, error) { return f(in) })
}

func fault(code, message string) error { return &engine.Error{Code: code, Message: message} }

func checkLength(length int) error {
	if length < 0 || length > maxLength {
		return &engine.Error{Name: "RangeError", Code: "ERR_OUT_OF_RANGE", Message: "The length must be between 0 and 64 MiB"}
	}
	return nil
}

func random(in struct{ Length int }) ([]byte, error) {
	if err := checkLength(in.Length); err != nil {
		return nil, err
	}
	data := make([]byte, in.Length)
	_, err := rand.Read(data)
	return data, err
}

func equal(in struct{ A, B []byte }) (bool, error) {
	return subtle.ConstantTimeCompare(in.A, in.B) == 1, nil
}
