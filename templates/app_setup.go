package templates

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed app_setup.html
var setupSource string

// SetupData fills the page before a registration, or with InstallURL the one after it.
type SetupData struct{ Action, Manifest, InstallURL string }

// SetupPage writes a page of tfbisect setup.
func SetupPage(w io.Writer, data SetupData) error {
	return template.Must(template.New("").Parse(setupSource)).Execute(w, data)
}
