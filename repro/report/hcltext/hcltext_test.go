package hcltext

import (
	"strings"
	"testing"
)

var mended = map[string]string{
	"Try this:\nresource \"a_b\" \"c\" {\n  d = [1,\n":      "resource \"a_b\" \"c\" {\n  d = [1,\n]\n}\n",
	"\"a_b\" \"c\" {\n  d = \"${f(\"}\")}\" # {\n} <- here": "resource \"a_b\" \"c\" {\n  d = \"${f(\"}\")}\" # {\n}\n",
	"locals {\n  a = <<EOT\n}\nresource \"a_b\" \"c\" {":    "locals {\n  a = <<EOT\n}\nresource \"a_b\" \"c\" {\nEOT\n}\n",
	"data \"a_b\" \"c\"\n{\n  d = 1\nmodule \"m\" {}":       "data \"a_b\" \"c\" {\n  d = 1\n}\n\nmodule \"m\" {}\n",
	"PATH=/bin\nsize = 1 is what I want\n  ~ name = 1 -> 2": "",
}

func TestBlocksAreCutOutAndMended(t *testing.T) {
	for text, want := range mended {
		if got := Blocks(strings.Split(text, "\n")).String(); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func FuzzBlocks(f *testing.F) {
	for text := range mended {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, b := range Blocks(strings.Split(text, "\n")) {
			if b.Text == "" || !b.IsMember() && !strings.Contains(b.Text, b.Keyword) {
				t.Errorf("%q gives %+v", text, b)
			}
			if next := b.With(Body{{Name: "z", Text: "z = 1"}}, nil); !strings.Contains(next.Text, "\nz = 1\n") {
				t.Errorf("%q with one more member is %q", b.Text, next.Text)
			}
		}
	})
}
