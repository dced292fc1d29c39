package identity

// sieve knows hashes by their low bits. Most others fail it, which spares them a map.
// Its length is a power of two.
type sieve []bool

func (s sieve) add(hash uint64)          { s[hash&uint64(len(s)-1)] = true }
func (s sieve) mayHave(hash uint64) bool { return s[hash&uint64(len(s)-1)] }
