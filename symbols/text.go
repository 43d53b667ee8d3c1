package symbols

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText reads what a person saved or piped, as UTF-8 without a byte order mark. That may be
// the UTF-16 that PowerShell and Visual Studio write.
func DecodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}
