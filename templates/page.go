package templates

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"sync"
	"time"
)

//go:embed pages
var pageFiles embed.FS

// The style and the script are inline, so that a saved page is whole.
var (
	//go:embed pages/style.css
	pageStyle string
	//go:embed pages/follow.js
	pageScript string
)

// ContentSecurityPolicy lets a page use its own style and script and ask its own
// server for news, and nothing else. Pages also carry it themselves.
func ContentSecurityPolicy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; style-src " + hash(pageStyle) + "; script-src " + hash(pageScript) +
		"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
}

var pageTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(wordingFuncs()).Funcs(template.FuncMap{
		"policy": ContentSecurityPolicy,
		"style":  func() template.CSS { return template.CSS(pageStyle) },
		"script": func() template.JS { return template.JS(pageScript) },
		"spans":  func(sentence string) []span { return spans(visible(sentence)) },
		"text":   visible,
		"strip":  Strip,
		"sides":  sides,
		"zip":    zipURL,
		"when":   func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
		"count":  count,
	}).ParseFS(pageFiles, "pages/*.html"))
})

// writePage writes nothing when the template fails.
func writePage[Data any](w io.Writer, name string, data Data) error {
	var page bytes.Buffer
	if err := pageTemplates().ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	_, err := page.WriteTo(w)
	return err
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
