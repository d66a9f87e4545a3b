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
	known.findings, known.replacers = nil, nil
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
		{"app", "Server=db;Uid=sa;Pwd=zq81;"},
		{"app", "Server=db;User Id=sa;Password=open zq81;Encrypt=true"},
		{"app", "Server=db;Password=open zq81"},
		{"app", "AccountName=me;AccountKey=zq81+/==;Suffix=net"},
		{"app", `{"user":"me","password":"zq81"}`},
		{"app", `--config={"db": {"apiKey": "a zq81", "n": 1}}`},
		{"app", "PASS=zq81"},
		{"app", "-DENCRYPTION_KEY=zq81"},
		{"app", "/p:Password=zq81"},
		{"app", "scott/zq81@db"},
		{"app", "jdbc:oracle:thin:scott/zq81@//db:1521/x"},
		{"app", "root:zq81@tcp(db)/x"},
		{"app", "https://zq81@host/x"},
		{"app", "amqp://me:a/b zq81@host/x"},
		{"app", "https://host/x?sv=1&sig=zq81"},
		{"curl", "-u", "admin:zq81"},
		{"curl", "--user", "admin:a zq81"},
		{"curl", "--user=admin:zq81"},
		{"app", "-pzq81"},
		{"app", "-U", "sa", "-P", "zq81"},
		{"curl", "-H", "X-Api-Key: zq81"},
		{"curl", "--header=Authorization: Digest zq81"},
		{"app", "--password", "it's zq81"},
		{"sh", "-c", `curl -H "Cookie: id=zq81" x`},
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
		if stored, _ := json.MarshalIndent(words, "", "  "); !In(string(stored)) {
			t.Errorf("%s is not known to hold a secret", stored)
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

func TestOrdinaryArgumentsAreLeftAlone(t *testing.T) {
	args := []string{
		"/opt/openjdk@17/bin/java", "-p", "mods", "-parameters", "-p8080", "-p:Configuration=Release", "-proc:none", "Lexer.Token:Parse", "Key::hash",
		"actions/checkout@v4", "scope/tool@1.2.3", "ssh://git@host/x", "-Dmonkey=banana", "size=large", "-XX:CompileCommand=exclude,Key::get",
	}
	rememberOnly()
	Hide([]string{"DOTNET_TieredCompilation=tier1x", "JAVA_TOOL_OPTIONS=-Xmx1g -ea", "THREADS=8"}, args)
	if len(known.findings) > 0 {
		t.Errorf("found %v", known.findings)
	}
}

func TestAVariableIsShownByItsName(t *testing.T) {
	for _, value := range []string{"zq", "zq81zq81", `it's <zq81> "a"`} {
		setting := "DB=" + value
		for _, args := range [][]string{{"--env", setting, "app"}, {"env", "A=1", setting, "app"}, {"sh", "-c", shell.Command([]string{setting}, []string{"app"})}} {
			rememberOnly()
			Hide(nil, args)
			line := shell.Join(args...)
			encoded, _ := json.Marshal(struct{ Line string }{line})
			var decoded struct{ Line string }
			if err := json.Unmarshal([]byte(Mask(string(encoded))), &decoded); err != nil {
				t.Fatal(err)
			}
			if got := Mask(line); got != decoded.Line || !strings.Contains(got, `DB="$DB" app`) {
				t.Errorf("%s\nbecame %s\nand in JSON %s", line, got, decoded.Line)
			}
		}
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
