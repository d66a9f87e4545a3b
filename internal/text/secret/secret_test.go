package secret

import (
	"encoding/json"
	"encoding/xml"
	"html/template"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/text/shell"
)

func rememberOnly(words ...string) {
	known.spellings = nil
	Remember(words)
}

func TestASecretIsMaskedInEveryFormat(t *testing.T) {
	for _, words := range [][]string{
		{"JAVA_TOOL_OPTIONS=-Xmx1g -Djavax.net.ssl.keyStorePassword=zq81 -ea"},
		{`JAVA_TOOL_OPTIONS=-Ddb.password="open zq81"`},
		{"--env", `DB_PASSWORD=a'b"<&+\ zq81`},
		{"--env=npm_config__authToken=zq81zq81"},
		{"app", "--api-key", "zq81"},
		{"sh", "-c", "app --password 'a zq81' >log"},
		{"URL=postgres://me:zq81@db/x"},
		{"-Durl=jdbc:h2:mem:x;USER=sa;Password=zq81;A=1"},
		{"app", "https://host/a?b=1&access_token=zq81&c=2"},
		{"app", "ghp_zq81aaaaaaaaaaaaaaaaaaaaaaaa"},
	} {
		rememberOnly(words...)
		line := shell.Join(words...)
		inJSON, _ := json.Marshal(line)
		var page, junit strings.Builder
		_ = template.Must(template.New("").Parse("<p>{{.}}</p>")).Execute(&page, line)
		_ = xml.EscapeText(&junit, []byte(line))
		for _, text := range []string{line, strings.Join(words, " "), string(inJSON), page.String(), junit.String()} {
			if masked := Mask(text); strings.Contains(masked, "zq81") || !strings.Contains(masked, Placeholder) {
				t.Errorf("%s\nbecame %s", text, masked)
			}
		}
		if masked := Mask(string(inJSON)); !json.Valid([]byte(masked)) {
			t.Errorf("%s is not JSON", masked)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	rememberOnly("DB_PASSWORD=pass", "PIN_SECRET=1234567", "PWD=/home/me", "MAX_TOKENS=2048", "-Dtokenizer=simple1", "-Duse.password=true")
	const text = `{"outcome": "pass", "bytes": 1234567} /home/me 2048 simple1 -Duse.password=true token=plus Lexer::nextToken()I http://host:80/a@b`
	if got := Mask(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestAStoredReportIsMaskedWithNothingRemembered(t *testing.T) {
	rememberOnly()
	if got, want := Mask("API_TOKEN=zq81 java -Da.password=zq81 App"), "API_TOKEN=REDACTED java -Da.password=REDACTED App"; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`A=-Dpassword="a b" x://u:p@h`, "--token x")
	f.Fuzz(func(t *testing.T, word, text string) {
		rememberOnly(word)
		Mask(text)
		rememberOnly()
		if encoded, _ := json.Marshal(text); !json.Valid([]byte(Mask(string(encoded)))) {
			t.Errorf("masking broke %s", encoded)
		}
	})
}
