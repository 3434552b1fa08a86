package secret

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The secrets are put together here, so that no scanner takes this file for a leak.
var (
	random = strings.Repeat("gH3", 14)
	masked = strings.Repeat("xX0", 14)
)

// In these, § stands for a secret.
var leaks = []string{
	"ghp_§", "github_pat_§", "xoxb-§", "IQoJb3JpZ2lu§", "key=AIza§", "x.atlasv1.§",
	"https://hooks.slack.com/services/§",
	`url = "postgres://app:§@db.example.com/x"`,
	"Authorization: Bearer §", "db_password: §",
	`http.request.header.authorization="AWS4-HMAC-SHA256 SignedHeaders=host, Signature=§"`,
	"X-Amz-Security-Token: §",
	"<SecretAccessKey>§</SecretAccessKey>",
	"export AWS_SECRET_ACCESS_KEY=§",
	"aws_secret_access_key = §",
	"Action=CreateDBInstance&MasterUserPassword=§&Port=1",
	`secret_key = "§"`, "master_password = “§”", `{"clientSecret": "§"}`, `"{\"password\":\"§\"}"`,
	`~ auth_token = "§" -> "§x"`,
	`password = "${var.prefix}§\n"`,
	"variable \"db_password\" {\r\n  type = string\r\n  default = \"§\"\r\n}\r\nvariable \"a\" { default = \"b1\" }",
	"password = \"§\"\nError: invalid value (§)",
	"-----BEGIN RSA PRIVATE KEY-----\n§\n§==\n-----END RSA PRIVATE KEY-----\nthanks",
	`pem = "-----BEGIN PRIVATE KEY-----\n§\n-----END PRIVATE KEY-----\n"`,
	"-----BEGIN OPENSSH PRIVATE KEY-----\n  §\n\nThat was cut short.",
}

var harmless = []string{
	`role = "arn:aws:iam::123456789012:role/AROAEXAMPLE"`,
	`secret = "arn:aws:secretsmanager:us-east-1:123456789012:secret:a1"`,
	`source_code_hash = "` + random + `="`,
	"password = var.db_password_2024_rotation", "password=random_password.db.result", `token = sensitive_lookup_v2_func("a")`,
	`creation_token = "home-1"`, `access_token = "hours"`, `password_length = 16`, `manage_master_user_password = true`,
	`authorization = "NONE"`, "https://example.com:8443/a@b", "password = (sensitive value)",
	`Error: "password": "password_wo" must be specified`, `Error: "password": conflicts with manage_master_user_password`,
	"-----BEGIN CERTIFICATE-----\n" + random + "\n-----END CERTIFICATE-----",
}

func TestMask(t *testing.T) {
	cases := map[string]string{
		"AKIA" + strings.Repeat("K7", 8):             "AKIA" + strings.Repeat("X0", 8),
		"eyJ" + random + ".eyJ" + random + ".a":      "eyJ" + masked + ".xxX" + masked + ".x",
		`password = "Pä/ss@1\"w"`:                    `password = "Xé/xx@0\"x"`,
		`api_key = "0123456789abcdef"`:               `api_key = "0000000000ffffff"`,
		`password = "postgres", engine = "postgres"`: `password = "xxxxxxxx", engine = "postgres"`,
	}
	for _, leak := range leaks {
		cases[strings.ReplaceAll(leak, "§", random)] = strings.ReplaceAll(leak, "§", masked)
	}
	for _, text := range harmless {
		cases[text] = text
	}
	for text, want := range cases {
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q)\n got %q\nwant %q", text, got, want)
		}
		if again := Mask(want); again != want {
			t.Errorf("masking %q again gives %q", want, again)
		}
	}
}

func parses(text string) bool {
	_, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	return !diagnostics.HasErrors()
}

func FuzzMask(f *testing.F) {
	for _, text := range append(leaks, harmless...) {
		f.Add(strings.ReplaceAll(text, "§", random))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Mask(text)
		if len(got) != len(text) {
			t.Errorf("%q changed its length: %q", text, got)
		}
		if again := Mask(got); again != got {
			t.Errorf("%q, masked again, gives %q", got, again)
		}
		if len(text) < 2000 && parses(text) && !parses(got) {
			t.Errorf("%q no longer parses: %q", text, got)
		}
	})
}
