package skills

import "bytes"

// SecretIn says why a file or folder must stay out of a binary, or returns "". data may be nil.
func SecretIn(name string, data []byte) string {
	switch {
	case isCredential(name):
		return "such a file usually holds credentials"
	case bytes.Contains(data, []byte("PRIVATE KEY")) && privateKeyIn(string(data)) >= 0:
		return "it holds a private key"
	}
	return ""
}
