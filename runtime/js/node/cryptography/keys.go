package cryptography

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
)

// key is an asymmetric key as JavaScript holds it: PKCS #8 or SPKI, with what a KeyObject tells of it.
type key struct {
	DER     []byte `json:"der"`
	Private bool   `json:"private"`
	// Type is "rsa", "ec", "ed25519" or "x25519".
	Type     string `json:"type"`
	Bits     int    `json:"bits,omitempty"`
	Exponent int    `json:"exponent,omitempty"`
	Curve    string `json:"curve,omitempty"`
}

type privateKey interface{ Public() crypto.PublicKey }

// pair is a parsed key. Its private half may be nil.
type pair struct {
	private crypto.PrivateKey
	public  crypto.PublicKey
}

// pairOf takes a key of either kind.
func pairOf(parsed crypto.PublicKey) pair {
	if private, ok := parsed.(privateKey); ok {
		return pair{private, private.Public()}
	}
	return pair{public: parsed}
}

func (k key) parse() (pair, error) {
	parse := x509.ParsePKIXPublicKey
	if k.Private {
		parse = x509.ParsePKCS8PrivateKey
	}
	parsed, err := parse(k.DER)
	return pairOf(parsed), err
}

// store takes the results of a function that makes a key of either kind.
func store(parsed crypto.PublicKey, err error) (key, error) {
	if err != nil {
		return key{}, err
	}
	p := pairOf(parsed)
	k := key{Private: p.private != nil}
	switch public := p.public.(type) {
	case *rsa.PublicKey:
		k.Type, k.Bits, k.Exponent = "rsa", public.N.BitLen(), public.E
	case *ecdsa.PublicKey:
		k.Type, k.Curve = "ec", public.Params().Name
	case ed25519.PublicKey:
		k.Type = "ed25519"
	case *ecdh.PublicKey:
		k.Type = "x25519"
	}
	if k.Private {
		k.DER, err = x509.MarshalPKCS8PrivateKey(p.private)
	} else {
		k.DER, err = x509.MarshalPKIXPublicKey(p.public)
	}
	return k, err
}

func curveNamed(name string) (elliptic.Curve, error) {
	for _, curve := range []elliptic.Curve{elliptic.P256(), elliptic.P384(), elliptic.P521()} {
		if curve.Params().Name == name {
			return curve, nil
		}
	}
	return nil, fault("ERR_CRYPTO_INVALID_CURVE", fmt.Sprintf("Invalid EC curve name: %s is not one of P-256, P-384 and P-521", name))
}

func generateKey(in key) (key, error) {
	const maxBits = 16384
	switch in.Type {
	case "rsa":
		if in.Bits > maxBits || in.Exponent != 65537 {
			return key{}, fault("ERR_CRYPTO_UNSUPPORTED_OPERATION", "An RSA key must have at most 16384 bits, and the public exponent 65537")
		}
		return store(rsa.GenerateKey(rand.Reader, in.Bits))
	case "ec":
		curve, err := curveNamed(in.Curve)
		if err != nil {
			return key{}, err
		}
		return store(ecdsa.GenerateKey(curve, rand.Reader))
	case "ed25519":
		_, private, err := ed25519.GenerateKey(rand.Reader)
		return store(private, err)
	case "x25519":
		return store(ecdh.X25519().GenerateKey(rand.Reader))
	}
	return key{}, fault("ERR_CRYPTO_UNSUPPORTED_OPERATION", fmt.Sprintf("The key type '%s' is not one of rsa, ec, ed25519 and x25519", in.Type))
}

func publicKey(in key) (key, error) {
	p, err := in.parse()
	return store(p.public, err)
}

type encodedKey struct {
	Data []byte
	PEM  bool
}

// parseKey reads a private key, a public key or a certificate's key, in any of the usual structures.
func parseKey(in encodedKey) (key, error) {
	der := in.Data
	if in.PEM {
		block := keyBlock(in.Data)
		if block == nil {
			return key{}, undecodable()
		}
		if strings.Contains(block.Type+block.Headers["Proc-Type"], "ENCRYPTED") {
			return key{}, fault("ERR_CRYPTO_UNSUPPORTED_OPERATION", "Keys encrypted with a passphrase are not supported")
		}
		der = block.Bytes
	}
	for _, parse := range []func([]byte) (key, error){
		storing(x509.ParsePKCS8PrivateKey), storing(x509.ParsePKIXPublicKey), storing(x509.ParsePKCS1PrivateKey),
		storing(x509.ParseECPrivateKey), storing(x509.ParsePKCS1PublicKey),
	} {
		if k, err := parse(der); err == nil {
			return k, nil
		}
	}
	if certificate, err := x509.ParseCertificate(der); err == nil {
		return store(certificate.PublicKey, nil)
	}
	return key{}, undecodable()
}

func storing[Key any](parse func([]byte) (Key, error)) func([]byte) (key, error) {
	return func(der []byte) (key, error) { return store(parse(der)) }
}

func undecodable() error {
	return fault("ERR_OSSL_UNSUPPORTED", "error:1E08010C:DECODER routines::unsupported")
}

// keyBlock returns a file's private key if it has one, or else its first block.
func keyBlock(text []byte) (first *pem.Block) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "PRIVATE KEY") {
			return block
		}
		if first == nil {
			first = block
		}
	}
	return first
}

type encodeRequest struct {
	Key key
	// Structure is "pkcs8", "spki", "pkcs1" or "sec1". JavaScript has checked that it suits the key.
	Structure string
	PEM       bool
}

func encodeKey(in encodeRequest) ([]byte, error) {
	p, err := in.Key.parse()
	if err != nil {
		return nil, err
	}
	block := pem.Block{Type: "PUBLIC KEY", Bytes: in.Key.DER}
	switch {
	case in.Structure == "pkcs8":
		block.Type = "PRIVATE KEY"
	case in.Structure == "sec1":
		block.Type = "EC PRIVATE KEY"
		block.Bytes, err = x509.MarshalECPrivateKey(p.private.(*ecdsa.PrivateKey))
	case in.Structure == "pkcs1" && in.Key.Private:
		block = pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(p.private.(*rsa.PrivateKey))}
	case in.Structure == "pkcs1":
		block = pem.Block{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(p.public.(*rsa.PublicKey))}
	}
	if in.PEM {
		return pem.EncodeToMemory(&block), err
	}
	return block.Bytes, err
}
