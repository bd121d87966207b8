package cryptography

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"slices"
)

type signRequest struct {
	Key             key
	Hash            algorithm
	Data, Signature []byte
	// PSS chooses RSA's padding, and SaltLength is then as in rsa.PSSOptions.
	PSS        bool
	SaltLength int
	// Concatenated asks for ECDSA's two numbers side by side (IEEE P1363) rather than in DER.
	Concatenated bool
}

func (in signRequest) digest() (crypto.Hash, []byte) {
	chosen := in.Hash.or(crypto.SHA256)
	h := chosen.New()
	h.Write(in.Data)
	return chosen, h.Sum(nil)
}

func unsuitable() error {
	return fault("ERR_OSSL_EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE", "operation not supported for this keytype")
}

func sign(in signRequest) ([]byte, error) {
	p, err := in.Key.parse()
	if err != nil {
		return nil, err
	}
	hash, sum := in.digest()
	switch private := p.private.(type) {
	case ed25519.PrivateKey:
		return ed25519.Sign(private, in.Data), nil
	case *rsa.PrivateKey:
		if in.PSS {
			return rsa.SignPSS(rand.Reader, private, hash, sum, &rsa.PSSOptions{SaltLength: in.SaltLength})
		}
		return rsa.SignPKCS1v15(nil, private, hash, sum)
	case *ecdsa.PrivateKey:
		if !in.Concatenated {
			return ecdsa.SignASN1(rand.Reader, private, sum)
		}
		r, s, err := ecdsa.Sign(rand.Reader, private, sum)
		if err != nil {
			return nil, err
		}
		size := scalarSize(private.Curve)
		return slices.Concat(r.FillBytes(make([]byte, size)), s.FillBytes(make([]byte, size))), nil
	}
	return nil, unsuitable()
}

func verify(in signRequest) (bool, error) {
	p, err := in.Key.parse()
	if err != nil {
		return false, err
	}
	hash, sum := in.digest()
	switch public := p.public.(type) {
	case ed25519.PublicKey:
		return ed25519.Verify(public, in.Data, in.Signature), nil
	case *rsa.PublicKey:
		if in.PSS {
			return rsa.VerifyPSS(public, hash, sum, in.Signature, &rsa.PSSOptions{SaltLength: in.SaltLength}) == nil, nil
		}
		return rsa.VerifyPKCS1v15(public, hash, sum, in.Signature) == nil, nil
	case *ecdsa.PublicKey:
		if !in.Concatenated {
			return ecdsa.VerifyASN1(public, sum, in.Signature), nil
		}
		size := scalarSize(public.Curve)
		return len(in.Signature) == 2*size && ecdsa.Verify(public, sum, octets(in.Signature[:size]).number(), octets(in.Signature[size:]).number()), nil
	}
	return false, unsuitable()
}

// agree returns the Diffie-Hellman secret of two keys.
func agree(in struct{ Private, Public key }) ([]byte, error) {
	ours, err := in.Private.parse()
	if err != nil {
		return nil, err
	}
	theirs, err := in.Public.parse()
	if err != nil {
		return nil, err
	}
	private, _ := ours.private.(*ecdh.PrivateKey)
	public, _ := theirs.public.(*ecdh.PublicKey)
	if signing, ok := ours.private.(*ecdsa.PrivateKey); ok {
		private, _ = signing.ECDH()
	}
	if signing, ok := theirs.public.(*ecdsa.PublicKey); ok {
		public, _ = signing.ECDH()
	}
	if private == nil || public == nil || private.Curve() != public.Curve() {
		return nil, fault("ERR_CRYPTO_INCOMPATIBLE_KEY", "Incompatible key types for Diffie-Hellman: "+in.Private.Type+" and "+in.Public.Type)
	}
	return private.ECDH(public)
}

type rsaRequest struct {
	Key         key
	Hash        algorithm
	Data, Label []byte
	// Legacy chooses the padding of PKCS #1 v1.5 over OAEP. It is for encrypting only, as in Node.
	Legacy bool
}

func encryptRSA(in rsaRequest) ([]byte, error) {
	p, err := in.Key.parse()
	public, ok := p.public.(*rsa.PublicKey)
	if err != nil || !ok {
		return nil, unsuitable()
	}
	if in.Legacy {
		return rsa.EncryptPKCS1v15(rand.Reader, public, in.Data) //nolint:staticcheck // The plugin asked for this padding.
	}
	return rsa.EncryptOAEP(in.Hash.or(crypto.SHA1).New(), rand.Reader, public, in.Data, in.Label)
}

func decryptRSA(in rsaRequest) ([]byte, error) {
	p, err := in.Key.parse()
	private, ok := p.private.(*rsa.PrivateKey)
	if err != nil || !ok {
		return nil, unsuitable()
	}
	plain, err := rsa.DecryptOAEP(in.Hash.or(crypto.SHA1).New(), nil, private, in.Data, in.Label)
	if err != nil {
		return nil, fault("ERR_OSSL_RSA_OAEP_DECODING_ERROR", "error:02000079:rsa routines::oaep decoding error")
	}
	return plain, nil
}
