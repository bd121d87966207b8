package cryptography

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"slices"

	"golang.org/x/crypto/chacha20"
	"golang.org/x/crypto/chacha20poly1305"
)

// cipherRequest is a piece of a message. JavaScript has checked the sizes, and does the padding and the chaining.
type cipherRequest struct {
	// Mode is AES's "ecb", "cbc", "ctr" or "gcm", or "chacha".
	Mode               string
	Decrypt            bool
	Key, IV, Data, AAD []byte
	// Offset is where the piece lies in its message, for the modes that make a key stream.
	Offset int
}

// transform encrypts or decrypts a piece, without authenticating it.
func transform(in cipherRequest) ([]byte, error) {
	if in.Mode == "chacha" {
		return applyChaCha(in)
	}
	block, err := aes.NewCipher(in.Key)
	if err != nil {
		return nil, err
	}
	switch {
	case in.Mode == "ctr":
		applyCounter(block, in.IV, aes.BlockSize, in)
	case in.Mode == "gcm":
		return applyGCM(block, in)
	case in.Mode == "cbc" && in.Decrypt:
		cipher.NewCBCDecrypter(block, in.IV).CryptBlocks(in.Data, in.Data)
	case in.Mode == "cbc":
		cipher.NewCBCEncrypter(block, in.IV).CryptBlocks(in.Data, in.Data)
	default:
		apply := block.Encrypt
		if in.Decrypt {
			apply = block.Decrypt
		}
		for piece := range slices.Chunk(in.Data, aes.BlockSize) {
			apply(piece, piece)
		}
	}
	return in.Data, nil
}

// applyCounter mixes in the key stream of a counter whose last bytes, as many as width, count the blocks.
func applyCounter(block cipher.Block, counter []byte, width int, in cipherRequest) {
	advance := func(carry int) {
		for i := aes.BlockSize - 1; i >= aes.BlockSize-width && carry > 0; i-- {
			carry += int(counter[i])
			counter[i], carry = byte(carry), carry>>8
		}
	}
	advance(in.Offset / aes.BlockSize)
	var stream [aes.BlockSize]byte
	for rest, skip := in.Data, in.Offset%aes.BlockSize; len(rest) > 0; skip = 0 {
		block.Encrypt(stream[:], counter)
		rest = rest[subtle.XORBytes(rest, rest, stream[skip:]):]
		advance(1)
	}
}

// applyGCM works on a piece, where Go's GCM takes only whole messages. GCM encrypts in counter mode, and its first
// counter is the decryption of the first block of its key stream.
func applyGCM(block cipher.Block, in cipherRequest) ([]byte, error) {
	aead, err := cipher.NewGCMWithNonceSize(block, len(in.IV))
	if err != nil {
		return nil, err
	}
	counter := aead.Seal(nil, in.IV, make([]byte, aes.BlockSize), nil)[:aes.BlockSize]
	block.Decrypt(counter, counter)
	applyCounter(block, counter, 4, in)
	return in.Data, nil
}

func applyChaCha(in cipherRequest) ([]byte, error) {
	const blockSize = 64
	stream, err := chacha20.NewUnauthenticatedCipher(in.Key, in.IV)
	if err != nil {
		return nil, err
	}
	// Block 0 keys the authenticator.
	stream.SetCounter(uint32(1 + in.Offset/blockSize))
	skipped := make([]byte, in.Offset%blockSize)
	stream.XORKeyStream(skipped, skipped)
	stream.XORKeyStream(in.Data, in.Data)
	return in.Data, nil
}

// tag returns the full authentication tag of a whole plain text.
func tag(in cipherRequest) ([]byte, error) {
	aead, err := newAEAD(in)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, in.IV, in.Data, in.AAD)[len(in.Data):], nil
}

func newAEAD(in cipherRequest) (cipher.AEAD, error) {
	if in.Mode == "chacha" {
		return chacha20poly1305.New(in.Key)
	}
	block, err := aes.NewCipher(in.Key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithNonceSize(block, len(in.IV))
}
