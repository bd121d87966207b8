package cryptography

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"encoding/base64"
	"math/big"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// octets are bytes that JSON holds as base64url.
type octets []byte

// MarshalText encodes them without padding.
func (o octets) MarshalText() ([]byte, error) { return base64.RawURLEncoding.AppendEncode(nil, o), nil }

// UnmarshalText also takes plain base64, as Node does.
func (o *octets) UnmarshalText(text []byte) (err error) {
	*o, err = base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(string(text)))
	return err
}

func (o octets) number() *big.Int { return new(big.Int).SetBytes(o) }

// jwk is a JSON Web Key (RFC 7518, section 6, and RFC 8037).
type jwk struct {
	Kty string `json:"kty"`
	Crv string `json:"crv,omitempty"`
	N   octets `json:"n,omitempty"`
	E   octets `json:"e,omitempty"`
	X   octets `json:"x,omitempty"`
	Y   octets `json:"y,omitempty"`
	D   octets `json:"d,omitempty"`
	P   octets `json:"p,omitempty"`
	Q   octets `json:"q,omitempty"`
	DP  octets `json:"dp,omitempty"`
	DQ  octets `json:"dq,omitempty"`
	QI  octets `json:"qi,omitempty"`
}

func toJWK(in key) (out jwk, err error) {
	p, err := in.parse()
	if err != nil {
		return out, err
	}
	switch public := p.public.(type) {
	case *rsa.PublicKey:
		out = jwk{Kty: "RSA", N: public.N.Bytes(), E: big.NewInt(int64(public.E)).Bytes()}
	case *ecdsa.PublicKey:
		point, err := public.Bytes()
		if err != nil {
			return out, err
		}
		out = jwk{Kty: "EC", Crv: public.Params().Name, X: point[1 : 1+len(point)/2], Y: point[1+len(point)/2:]}
	case ed25519.PublicKey:
		out = jwk{Kty: "OKP", Crv: "Ed25519", X: octets(public)}
	case *ecdh.PublicKey:
		out = jwk{Kty: "OKP", Crv: "X25519", X: public.Bytes()}
	}
	switch private := p.private.(type) {
	case *rsa.PrivateKey:
		out.D, out.P, out.Q = private.D.Bytes(), private.Primes[0].Bytes(), private.Primes[1].Bytes()
		out.DP, out.DQ, out.QI = private.Precomputed.Dp.Bytes(), private.Precomputed.Dq.Bytes(), private.Precomputed.Qinv.Bytes()
	case *ecdsa.PrivateKey:
		out.D, err = private.Bytes()
	case ed25519.PrivateKey:
		out.D = private.Seed()
	case *ecdh.PrivateKey:
		out.D = private.Bytes()
	}
	return out, err
}

func fromJWK(in jwk) (k key, err error) {
	const uncompressed = 4
	switch {
	case in.Kty == "RSA":
		k, err = rsaFromJWK(in)
	case in.D != nil:
		k, err = fromRaw(rawKey{Curve: in.Crv, Data: in.D, Private: true})
	case in.Kty == "EC":
		k, err = fromRaw(rawKey{Curve: in.Crv, Data: slices.Concat(octets{uncompressed}, in.X, in.Y)})
	default:
		k, err = fromRaw(rawKey{Curve: in.Crv, Data: in.X})
	}
	if err != nil {
		return k, &engine.Error{Name: "TypeError", Code: "ERR_CRYPTO_INVALID_JWK", Message: "Invalid JWK " + in.Kty + " key", Cause: err}
	}
	return k, nil
}

func rsaFromJWK(in jwk) (key, error) {
	if len(in.N) == 0 || len(in.E) == 0 || len(in.E) > 4 {
		return key{}, undecodable()
	}
	public := rsa.PublicKey{N: in.N.number(), E: int(in.E.number().Int64())}
	if in.D == nil {
		return store(&public, nil)
	}
	private := &rsa.PrivateKey{PublicKey: public, D: in.D.number(), Primes: []*big.Int{in.P.number(), in.Q.number()}}
	private.Precompute()
	return store(private, private.Validate())
}

// rawKey is a curve's scalar or point.
type rawKey struct {
	Curve   string
	Data    []byte
	Private bool
}

func fromRaw(in rawKey) (key, error) {
	switch {
	case in.Curve == "Ed25519" && len(in.Data) != ed25519.SeedSize:
		return key{}, undecodable()
	case in.Curve == "Ed25519" && in.Private:
		return store(ed25519.NewKeyFromSeed(in.Data), nil)
	case in.Curve == "Ed25519":
		return store(ed25519.PublicKey(in.Data), nil)
	case in.Curve == "X25519" && in.Private:
		return store(ecdh.X25519().NewPrivateKey(in.Data))
	case in.Curve == "X25519":
		return store(ecdh.X25519().NewPublicKey(in.Data))
	}
	curve, err := curveNamed(in.Curve)
	if err != nil {
		return key{}, err
	}
	size := scalarSize(curve)
	if in.Private {
		return store(ecdsa.ParseRawPrivateKey(curve, append(make([]byte, max(size-len(in.Data), 0)), in.Data...)))
	}
	if x, y := elliptic.UnmarshalCompressed(curve, in.Data); x != nil {
		in.Data = slices.Concat([]byte{4}, x.FillBytes(make([]byte, size)), y.FillBytes(make([]byte, size)))
	}
	return store(ecdsa.ParseUncompressedPublicKey(curve, in.Data))
}

func scalarSize(curve elliptic.Curve) int { return (curve.Params().BitSize + 7) / 8 }
