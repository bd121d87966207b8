package cryptography

import (
	"cmp"
	"crypto"
	"crypto/hkdf"
	"crypto/hmac"
	_ "crypto/md5" // These make their algorithms available to crypto.Hash.
	"crypto/pbkdf2"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"encoding"
	"hash"

	"golang.org/x/crypto/scrypt"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// algorithm is a hash, which JSON names as Node's getHashes does.
type algorithm struct{ crypto.Hash }

// UnmarshalText looks the name up.
func (a *algorithm) UnmarshalText(name []byte) error {
	a.Hash = map[string]crypto.Hash{
		"md5": crypto.MD5, "sha1": crypto.SHA1, "sha224": crypto.SHA224, "sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
		"sha512-224": crypto.SHA512_224, "sha512-256": crypto.SHA512_256,
		"sha3-224": crypto.SHA3_224, "sha3-256": crypto.SHA3_256, "sha3-384": crypto.SHA3_384, "sha3-512": crypto.SHA3_512,
	}[string(name)]
	if a.Hash == 0 {
		return fault("ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: "+string(name))
	}
	return nil
}

// or returns the hash, or a fallback if none was named.
func (a algorithm) or(fallback crypto.Hash) crypto.Hash { return cmp.Or(a.Hash, fallback) }

type hashRequest struct {
	Hash algorithm
	// State is what an earlier call to absorb returned.
	State, Key, Data []byte
}

func (in hashRequest) resume() (hash.Hash, error) {
	h := in.Hash.New()
	if in.State != nil {
		if err := h.(encoding.BinaryUnmarshaler).UnmarshalBinary(in.State); err != nil {
			return nil, err
		}
	}
	h.Write(in.Data)
	return h, nil
}

func absorb(in hashRequest) ([]byte, error) {
	h, err := in.resume()
	if err != nil {
		return nil, err
	}
	return h.(encoding.BinaryMarshaler).MarshalBinary()
}

func digest(in hashRequest) ([]byte, error) {
	h, err := in.resume()
	if err != nil {
		return nil, err
	}
	return h.Sum(nil), nil
}

func authenticate(in hashRequest) ([]byte, error) {
	mac := hmac.New(in.Hash.New, in.Key)
	mac.Write(in.Data)
	return mac.Sum(nil), nil
}

type derivation struct {
	Hash               algorithm
	Secret, Salt, Info []byte
	Iterations, Length int
	N, R, P            int
	MaxMemory          float64
}

func derivePBKDF2(in derivation) ([]byte, error) {
	if err := checkLength(in.Length); err != nil || in.Length == 0 {
		return nil, err
	}
	return pbkdf2.Key(in.Hash.New, string(in.Secret), in.Salt, in.Iterations, in.Length)
}

func deriveHKDF(in derivation) ([]byte, error) {
	if in.Length > 255*in.Hash.Size() {
		return nil, &engine.Error{Name: "RangeError", Code: "ERR_CRYPTO_INVALID_KEYLEN", Message: "Invalid key length"}
	}
	return hkdf.Key(in.Hash.New, in.Secret, in.Salt, string(in.Info), in.Length)
}

func deriveScrypt(in derivation) ([]byte, error) {
	const maxMemory = 1 << 30
	invalid := &engine.Error{Name: "RangeError", Code: "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", Message: "Invalid scrypt params"}
	if err := checkLength(in.Length); err != nil || in.Length == 0 {
		return nil, err
	}
	if 128*float64(in.R)*(float64(in.N)+2+float64(in.P)) > min(in.MaxMemory, maxMemory) {
		invalid.Message += ": memory limit exceeded"
		return nil, invalid
	}
	key, err := scrypt.Key(in.Secret, in.Salt, in.N, in.R, in.P, in.Length)
	if err != nil {
		return nil, invalid
	}
	return key, nil
}
