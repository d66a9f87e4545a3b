package secret

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// sensitive is how the name of a password or a token ends.
	sensitive = `(?i:pass(?:word|wd|phrase)|secret|token|credentials?|authorization|(?:api|access|account|private|secret|signing|license)[-_.]?key` +
		`|storepass|keypass|[-_.](?:pass|pwd|auth|pat))(?i:[-_.]?(?:key|base|value|\d+))*`
	// credential also has the short names, which are too common in a program's output to go by there.
	credential = `(?:[\w.:/-]*(?:` + sensitive + `|[a-z](?:Key|Pass|Pwd))|(?:-D|[\w.:/-]*[-_.:/])?(?i:key|pass|pwd?|auth|sig|signature|cookie))`

	// plainValue stops at what may end a value in a shell line, JSON, HTML or Markdown.
	plainValue = `((?:[^\s"'\\<>&|` + "`" + `]|&(?:amp|lt|gt|#43);|\\\\)+)`
)

var (
	credentialName = regexp.MustCompile(`^` + credential + `$`)

	// inText match a secret, their group, in any text. They ask for the syntax
	// of a setting, so that a lexer which prints "token=plus" is left alone.
	inText = []*regexp.Regexp{
		regexp.MustCompile(`(?:(?:^|[^\w-])--?|[?&;])[\w.:-]*` + sensitive + `=` + plainValue),
		regexp.MustCompile(`\b[A-Z0-9_]*(?:PASSW(?:OR)?D|PASSPHRASE|SECRET|TOKEN|(?:API|ACCESS|PRIVATE)_?KEY|_PASS|_PWD)(?:_KEY|_BASE)*=` + plainValue),
		regexp.MustCompile(`://[^\s/:@"'<>\\]*:([^\s/"'<>\\]+)@`),
		regexp.MustCompile(`https?://([^\s/:@"'<>\\]+)@`),
		regexp.MustCompile(`\b(?:Bearer|Authorization: (?:Basic|token)) ([\w.~+/=-]{8,})`),
		regexp.MustCompile(`\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|npm_\w{30,}|sk-[\w-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]+)`),
	}

	// inArgument match a secret in one argument, whose ends are known.
	inArgument = slices.Concat(inText, []*regexp.Regexp{
		regexp.MustCompile(`(?:^|;) *[\w ]*?\b` + credential + ` *= *([^;]+);`),                           // a connection string
		regexp.MustCompile(`; *[\w ]*?\b` + credential + ` *= *([^;]+)$`),                                 // its last part
		regexp.MustCompile(`[?&,]` + credential + `=([^\s&,]+)`),                                          // a query or a list
		regexp.MustCompile(`["']` + credential + `["']\s*:\s*["']((?:[^"\\]|\\.)+?)["']\s*[,}]`),          // JSON
		regexp.MustCompile(`(?m)(?:^|=)(?:` + credential + `: +|(?i:x-)` + credential + `:)(\S.*)`),       // a header
		regexp.MustCompile(`^(?:-[uU]|--(?:proxy-)?user[= ]) ?[^\s:=]+:(.+)`),                             // curl's user
		regexp.MustCompile(`://[^\s/:@]*:(.+)@[\w\[]|://([^\s/:@]{12,})@`),                                // a URL
		regexp.MustCompile(`(?:^|[:=])\w+[/:]([^\s/:]+)@(?:[^\dv]|v\D|\d+\.\d+\.\d+\.\d)`),                // user/password@database
		regexp.MustCompile(`^-p([A-Z][^\s:=]{3,}|[^\s:=]*(?:[a-zA-Z]\d|\d[a-zA-Z]|[!@#$%^&*])[^\s:=]*)$`), // no option is spelt so
	})

	// Beside a user's name, -p is a password whatever it looks like.
	signsIn      = regexp.MustCompile(`^(?:-[uU]\w*|--user(?:name)?(?:=.*)?|(?:.*/)?(?:mysql\w*|mariadb|sshpass|redis-cli))$`)
	passwordFlag = regexp.MustCompile(`^(-[pP] ?|-a )([^\s:-].*)`)

	// clues spare most lines the cost of those expressions.
	clues = []string{"pass", "secret", "token", "credential", "auth", "key", "pwd", "pat=", "://", "bearer", "gh", "pat_", "glpat", "xox", "npm_", "sk-", "akia", "eyj"}

	// configuresRuntime matches the variables whose values a bug report needs.
	configuresRuntime = regexp.MustCompile(`^(?:(?i:DOTNET|COMPlus|CORECLR|CORE|JITSTRESS|LD|DYLD|LC|MALLOC)_(?:[^_]+_?)*` +
		`|_?(?:JAVA|JDK_JAVA|JAVA_TOOL|JVM|MAVEN|GRADLE|ANT|NODE)_(?:OPTIONS|OPTS|HOME|PATH|ENV)` +
		`|GO(?:GC|DEBUG|MAXPROCS|MEMLIMIT)|CLASSPATH|PATH|TZ|LANG|GLIBC_TUNABLES)$`)
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
)

// couldBeSecret rules out switches, counts and references to variables.
func couldBeSecret(value string) bool {
	const shortestPIN = 4
	_, notNumber := strconv.Atoi(value)
	if value == "" || value == Placeholder || notNumber == nil && len(value) < shortestPIN || reference.MatchString(value) {
		return false
	}
	return !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "none", "null"}, strings.ToLower(value))
}

var reference = regexp.MustCompile(`^(?:\$\{|\./|\$[A-Z_][A-Z0-9_]*$)`)

// spans returns, for each secret that some patterns find, where its lead starts and where its value starts and ends.
func spans(patterns []*regexp.Regexp, text string) (found [][3]int) {
	for _, pattern := range patterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for group := range slices.Chunk(match[2:], 2) {
				if group[0] >= 0 && couldBeSecret(text[group[0]:group[1]]) {
					found = append(found, [3]int{match[0], group[0], group[1]})
				}
			}
		}
	}
	return found
}

// A finding is a secret value, and the text that comes just before it.
type finding struct {
	lead, value string
	// variable is the name to show in place of the value, if it is a variable's.
	variable string
}

// credentials finds the secrets in arguments or NAME=value settings. A word may hold
// further words, as JAVA_TOOL_OPTIONS=... and a script for sh -c do.
func credentials(words []string) (found []finding) {
	hasUser := slices.ContainsFunc(words, signsIn.MatchString)
	for i, word := range words {
		texts := []string{word}
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case assigns && name == "PWD" && filepath.IsAbs(value):
		case assigns && credentialName.MatchString(name):
			found = append(found, finding{lead: name + "=", value: value})
		case assigns && !strings.ContainsAny(name, " \t\n"):
			found = append(found, credentials(splitWords(value))...)
		case !strings.HasPrefix(word, "-") || i+1 == len(words) || strings.HasPrefix(words[i+1], "--"):
		case credentialName.MatchString(word) && !strings.HasPrefix(words[i+1], "-"):
			found = append(found, finding{lead: word + " ", value: words[i+1]})
		case len(word) == 2 || strings.HasSuffix(word, "user"):
			texts = append(texts, word+" "+words[i+1])
		}
		if inner := splitWords(word); len(inner) > 1 {
			found = append(found, credentials(inner)...)
		}
		for _, text := range texts {
			for _, span := range spans(inArgument, text) {
				lead := text[span[0]:span[1]]
				// A shell's quote may come between a flag and its value.
				found = append(found, finding{lead: lead[strings.LastIndexAny(strings.TrimRight(lead, " "), " ;&?")+1:], value: text[span[1]:span[2]]})
			}
			if match := passwordFlag.FindStringSubmatch(text); hasUser && match != nil && strings.Trim(match[2], "0123456789") != "" {
				found = append(found, finding{lead: match[1], value: match[2]})
			}
		}
	}
	return slices.DeleteFunc(found, func(f finding) bool { return !couldBeSecret(f.value) })
}

// variables finds the settings whose values are not for a report. They are the
// words that start a command, or follow a word that takes settings.
func variables(words []string, isSetting bool) (found []finding) {
	for i, word := range words {
		word, isFlag := strings.CutPrefix(word, "--env=")
		name, value, _ := strings.Cut(word, "=")
		assigns := (isSetting || isFlag) && assignment.MatchString(word)
		if assigns && couldBeSecret(value) && !configuresRuntime.MatchString(name) {
			found = append(found, finding{name + "=", value, name})
		}
		if inner := splitWords(word); !assigns && len(inner) > 1 {
			// A connection string also starts with a setting, whose name is not in capitals.
			found = append(found, variables(inner, name == strings.ToUpper(name))...)
		}
		isSetting = assigns && (i == 0 || !strings.HasPrefix(words[i-1], "--env")) && !isFlag ||
			slices.Contains([]string{"--env", "env", "export", "-e", "-i", "&&"}, filepath.Base(word))
	}
	return found
}

var (
	wordSyntax = regexp.MustCompile(`(?:\\.|[^\s"';]|"[^"]*"|'[^']*')+`)
	quoted     = regexp.MustCompile(`\\(['" ])|"([^"]*)"|'([^']*)'`)
)

// splitWords is lenient, since the text may be a connection string or no command at all.
func splitWords(text string) []string {
	words := wordSyntax.FindAllString(text, -1)
	for i, word := range words {
		words[i] = quoted.ReplaceAllString(word, "$1$2$3")
	}
	return words
}
