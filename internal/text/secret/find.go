package secret

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sensitive is how the name of a password or a token ends.
const sensitive = `(?i:pass(?:word|wd|phrase)|secret|token|credentials?|authorization|(?:api|access|private|secret|signing|license)[-_.]?key` +
	`|storepass|keypass|[-_.](?:pass|pwd|auth|pat))(?i:[-_.]?(?:key|base|value|\d+))*`

// plainValue stops at what may end a value in a shell line, JSON, HTML or Markdown.
const plainValue = `((?:[^\s"'\\<>&|` + "`" + `]|&(?:amp|lt|gt|#43);|\\\\)+)`

var (
	sensitiveName = regexp.MustCompile(`^[\w.:-]*` + sensitive + `$`)

	// settings match a secret, their last group, in any text. They ask for the syntax
	// of a setting, so that a lexer which prints "token=plus" is left alone.
	settings = []*regexp.Regexp{
		regexp.MustCompile(`(?:(?:^|[^\w-])--?|[?&;])[\w.:-]*` + sensitive + `=` + plainValue),
		regexp.MustCompile(`\b[A-Z0-9_]*(?:PASSW(?:OR)?D|PASSPHRASE|SECRET|TOKEN|(?:API|ACCESS|PRIVATE)_?KEY|_PASS|_PWD)(?:_KEY|_BASE)*=` + plainValue),
		regexp.MustCompile(`://[^\s/:@"'<>\\]*:([^\s/"'<>\\]+)@`),
		regexp.MustCompile(`\b(?:Bearer|Authorization: (?:Basic|token)) ([\w.~+/=-]{8,})`),
		regexp.MustCompile(`\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|npm_\w{30,}|sk-[\w-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]+)`),
	}

	// clues spare most lines the cost of those expressions.
	clues = []string{"pass", "secret", "token", "credential", "auth", "key", "pwd", "pat=", "://", "bearer", "gh", "pat_", "glpat", "xox", "npm_", "sk-", "akia", "eyj"}
)

// couldBeSecret rules out switches, counts, paths and references to variables.
func couldBeSecret(value string) bool {
	const shortestPIN = 4
	_, notNumber := strconv.Atoi(value)
	switch {
	case value == "" || value == Placeholder || notNumber == nil && len(value) < shortestPIN:
		return false
	case strings.HasPrefix(value, "${") || strings.HasPrefix(value, "./"):
		return false
	}
	return !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "none", "null"}, strings.ToLower(value))
}

// spans returns where a line has secrets that are recognisable by themselves.
func spans(line string) (found [][2]int) {
	lower := strings.ToLower(line)
	if !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return nil
	}
	for _, setting := range settings {
		for _, match := range setting.FindAllStringSubmatchIndex(line, -1) {
			if from, to := match[2], match[3]; couldBeSecret(line[from:to]) {
				found = append(found, [2]int{from, to})
			}
		}
	}
	return found
}

// A finding is a secret value, and the text that comes just before it.
type finding struct{ lead, value string }

// inWords finds the secrets in arguments or NAME=value settings. A word may hold
// further words, as JAVA_TOOL_OPTIONS=... and a script for sh -c do.
func inWords(words []string) (found []finding) {
	for i, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case assigns && sensitiveName.MatchString(name):
			found = append(found, finding{name + "=", value})
		case strings.HasPrefix(word, "-") && sensitiveName.MatchString(word) && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			found = append(found, finding{word + " ", words[i+1]})
		case assigns && !strings.ContainsAny(name, " \t\n"):
			found = append(found, inWords(splitWords(value))...)
		case strings.ContainsAny(word, " \t\n"):
			if inner := splitWords(word); len(inner) > 1 {
				found = append(found, inWords(inner)...)
			}
		}
		for _, span := range spans(word) {
			lead := word[strings.LastIndexAny(word[:span[0]], " \t\n'\"?&;")+1 : span[0]]
			found = append(found, finding{lead, word[span[0]:span[1]]})
		}
	}
	return slices.DeleteFunc(found, func(f finding) bool { return !couldBeSecret(f.value) })
}

var wordSyntax = regexp.MustCompile(`(?:[^\s"';]|"[^"]*"|'[^']*')+`)

// splitWords is lenient, since the text may be a connection string or no command at all.
func splitWords(text string) []string {
	words := wordSyntax.FindAllString(text, -1)
	for i, word := range words {
		words[i] = quoted.ReplaceAllString(word, "$1$2")
	}
	return words
}

var quoted = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
