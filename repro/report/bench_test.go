package report

import (
	"fmt"
	"strings"
	"testing"
)

// shapes are repeated to make large reports: first what people paste, then
// what might make a parser slow. In each, %d counts the repeats.
var shapes = []struct{ name, start, unit string }{
	{"prose", "", "After we upgraded the provider from 5.%d.0 the apply fails, although `size` was not changed. It works on 4.67.0.\n"},
	{"configuration", "```hcl\n", "resource \"aws_db_instance\" \"d%d\" {\n  engine_version = \"15.3\" # was \"14.1\"\n  password       = \"abc\"\n  tags = {\n    Name = var.name\n  }\n}\n\n"},
	{"log", "```\n", "2024-01-02T03:04:05.678Z [DEBUG] provider.terraform-provider-aws_v5.1.0_x5: HTTP Request Sent: tf_req_id=%d http.method=POST X-Amz-Security-Token=abc rpc.service=EC2\n"},
	{"plan", "```\n  ~ resource \"a_b\" \"c\" {\n", "      ~ name%d = \"a\" -> \"b\" # forces replacement\n"},
	{"errors", "", "╷\n│ Error: creating thing %d: failed\n│\n│   with aws_vpc.v,\n╵\n"},
	{"quotes", "```\n```\n", ">"},
	{"lists", "```\n```\n", "- "},
	{"list items", "```\n```\n", "- - - - - a\n\n"},
	{"blank lines", "```\n```\n- - - a\n", "\n"},
	{"brackets", "resource \"a_b\" \"c\" { d = ", "["},
	{"open blocks", "terraform {\nversion = \"1.2.3\"\n", "a = {\n"},
	{"comments", "", "# a\n"},
	{"open comments", "", "<!-- /*\n/*\n"},
	{"backticks", "", "`a ``\"b "},
	{"fences", "", "```\nresource \"a_b\" \"c%d\" {}\n```\nThen:\n"},
	{"repeats", "```\n", "resource \"a_b\" \"c\" {}\n"},
	{"fragments", "```\n", "a%d = 1\n"},
	{"diff", "```\n+ a = 1\n", "@@ -1 +1 @@ resource \"a_b\" \"c%d\" {\n"},
	{"headings", "", "### Terraform Version\n1.%d\n"},
	{"numbers", "", "1.2.3 and works "},
	{"lines of numbers", "aws 5.1.0\n", "5.%d.1\n"},
	{"fragments of plans", "```\n", "+ a {\n"},
	{"passwords", "", "password=\"Aa%d0000000\" "},
	{"escaped quotes", "", "“ \\\" "},
	{"open passwords", "", "password=“a token='a\\\" "},
	{"open lists", "resource \"a_b\" \"c\" {\n", "a=[ -var b=1 # was 1 "},
	{"open lists in steps", "resource \"a_b\" \"c\" {}\n\n", "-var a=[ -var b=1 "},
	{"private keys", "", "-----BEGIN PRIVATE KEY-----\n"},
	{"uncommenting", "```\nresource \"a_b\" \"c\" {\n# uncomment\n", "# a%d = 1\n"},
	{"references", "Before:\n```\nresource \"a_b\" \"c\" { a = a_b.c0.id }\n```\nAfter:\n```\nresource \"a_b\" \"c\" {}\n", "resource \"a_b\" \"c%d\" { a = a_b.c%d.id }\n"},
	{"types", "### Affected Resource(s)\n", "* aws_a%d\n"},
	{"pins", "```\nprovider \"aws\" {\n", "version = \"1.2.%d\" # 1.1.1 works\n"},
	{"quoted lines", "", "> > > > > > > > > > > > a%d\n"},
	{"entities", "", "&quot;a&amp;\" “"},
	{"unfenced JSON", "", "{\n\n"},
	{"unfenced diffs", "", "resource \"a_b\" \"c%d\" {\n- a = 1\n}\n"},
	{"own headings", "", "### a b c d e f g h i j k l m n o p q r s t u v w x y z %d\n"},
	{"steps", "resource \"a_b\" \"c\" { d = 1 }\n### Steps to Reproduce\n", "Apply, then x and y, set it, drop `e f` to z. "},
	{"one word", "", "a"},
	{"lists of passwords", "passwords = [", "\"Aa%d\", "},
	{"JSON", "```\n{\"resource\":", "{\"a\":"},
}

func large(start, unit string, size int) []byte {
	var b strings.Builder
	b.WriteString("Title\n" + start)
	for i := 0; b.Len() < size; i++ {
		b.WriteString(strings.ReplaceAll(unit, "%d", fmt.Sprint(i)))
	}
	return []byte(b.String()[:size])
}

func BenchmarkParse(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{64 << 10, MaxSize} {
			text := large(shape.start, shape.unit, size)
			b.Run(fmt.Sprintf("%s/%dKB", shape.name, size>>10), func(b *testing.B) {
				for b.Loop() {
					if _, err := Parse(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
