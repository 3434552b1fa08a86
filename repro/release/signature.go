package release

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

// checkSignature verifies a detached signature against armoured keys. Like
// Terraform it accepts a key that has expired since, because old releases are
// never signed again. It refuses a revoked one.
func checkSignature(armoredKeys string, signed, signature []byte) error {
	// The library reads one block only, and a key file may hold several.
	var ring openpgp.EntityList
	for block := range strings.SplitAfterSeq(armoredKeys, "-----END PGP PUBLIC KEY BLOCK-----") {
		keys, _ := openpgp.ReadArmoredKeyRing(strings.NewReader(block))
		ring = append(ring, keys...)
	}
	_, err := openpgp.CheckDetachedSignature(ring, bytes.NewReader(signed), bytes.NewReader(signature), nil)
	if err != nil && !errors.Is(err, pgperrors.ErrKeyExpired) {
		return fmt.Errorf("the signature of its checksums is not valid (%w)", err)
	}
	return nil
}

// listsChecksum reports whether a SHA256SUMS file gives a file this checksum.
func listsChecksum(sums, filename, sum string) bool {
	for line := range strings.Lines(sums) {
		if slices.Equal(strings.Fields(line), []string{sum, filename}) {
			return true
		}
	}
	return false
}
