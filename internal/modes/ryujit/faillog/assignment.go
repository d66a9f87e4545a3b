package faillog

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
	"github.com/jitstress/jitstress/internal/text/shell"
)

const (
	maxName  = 128
	maxValue = 4 << 10
	// maxLead is how much of the text before a name tells how it is being set.
	maxLead = 48
)

// form is how a log gives a setting.
type form int

const (
	inProse  form = iota // in a sentence, which may as well say what does not fail
	inList               // at the start of a line, as env and set print it
	inOption             // for one run of SuperPMI or crossgen
	inSh
	inCmd
	inPowerShell
)

var shellOf = map[form]shell.Dialect{inSh: shell.Sh, inCmd: shell.Cmd, inPowerShell: shell.PowerShell}

type assignment struct {
	ryujit.Setting
	form     form
	harmless bool // its sentence says that the failure does not happen with it
}

var (
	// unprefixed are the starts of the names that count as settings without a prefix.
	unprefixed = []string{"Jit", "Tiered", "TailcallStress", "GCStress", "HeapVerify", "ReadyToRun", "TC_", "OSR_", "EnableAVX", "EnableSSE", "EnableHWIntrinsic"}
	// unrelated are the variables of dump collection, the host and the SDK.
	unrelated = regexp.MustCompile(`^(?:(?i:Dbg|EnableCrashReport|CreateDump|root|cli_)|[A-Z0-9_]+$)`)

	leads = []struct {
		form    form
		pattern *regexp.Regexp
	}{
		{inOption, regexp.MustCompile(`(?i)(?:jit\d?_?option|codegenopt)[ :=]+(?:force +)?["']?$`)},
		{inPowerShell, regexp.MustCompile(`(?i)env:\\?$|SetEnvironmentVariable\(["']$`)},
		{inSh, regexp.MustCompile(`\b(?:export|env|declare -x|unset) +["']?$`)},
		// After other words, set is English.
		{inCmd, regexp.MustCompile(`(?i)(?:^(?:[^a-z]|\d[TZ])*|[>&|(:"'` + "`" + `] *|\\n)set +"?$`)},
		// Nothing but a timestamp, a bullet or a prompt, or a project file's markup.
		{inList, regexp.MustCompile(`^(?:[^A-Za-z]|\d[TZ])*$|[$#>] *$|(?:-e|--env) +["']?$|Include="$`)},
	}
	unsetting = regexp.MustCompile(`(?i)(?:\bunset +|Remove-Item +(?:-Path +)?env:\\?)$`)
	equals    = regexp.MustCompile(`^(?:=|[ \t]+=[ \t]*|"? +Value=|["'], *|"?: +)`)

	numberValue = regexp.MustCompile(`^(?:0[xX])?[0-9a-fA-F]+\b`)
	modesValue  = regexp.MustCompile(`^\w+(?:[ ,;]+STRESS_\w+)*`)
	rangeValue  = regexp.MustCompile(`^[\w-]+(?:[ ,]+(?:0x)?[0-9a-fA-F]+\b(?:-\w*)?)*`)
	wordValue   = regexp.MustCompile(`^[^\s;&|"']*`)
)

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && text[0]|0x20 == prefix[0]|0x20 && strings.EqualFold(text[:len(prefix)], prefix)
}

func isPrefixed(word string) bool {
	return hasPrefixFold(word, "DOTNET_") || hasPrefixFold(word, "COMPlus_")
}

func isKnob(name string) bool {
	for _, start := range unprefixed {
		if hasPrefixFold(name, start) {
			return true
		}
	}
	return false
}

// parseAssignment reads what is done to a variable, given the text around its
// name, and returns how much of the text after it was used. If another
// assignment ends where the lead starts, it is the previous one.
func parseAssignment(lead, variable, after string, previous *assignment) (a assignment, used int, ok bool) {
	bare := (strings.HasPrefix(after, "=") || strings.HasPrefix(after, " =")) && isKnob(variable)
	if len(variable) > maxName || !bare && !isPrefixed(variable) {
		return a, 0, false
	}
	a.Setting = ryujit.NewSetting(strings.Clone(variable), "")
	if a.Name == "" || !isKnob(a.Name) && unrelated.MatchString(a.Name) {
		return a, 0, false
	}
	lead, after = lead[max(0, len(lead)-maxLead):], after[:min(len(after), maxValue)]
	chained := previous != nil && strings.Trim(lead, " \t,;&\"'`") == ""
	a.form = formOf(lead)
	if chained {
		a.form = previous.form
	} else if previous != nil && a.form == inList {
		a.form = inProse
	}
	if a.form == inOption {
		a.Origin = ryujit.Option
	}
	sign := equals.FindString(after)
	if sign == "" {
		return a, 0, unsetting.MatchString(lead) || chained && previous.Value == "" && a.form == inSh
	}
	if strings.HasPrefix(after[len(sign):], " ") && (a.form == inProse || a.form == inPowerShell) {
		sign += " "
	}
	value, length := a.readValue(lead, sign, after[len(sign):])
	a.Value = strings.Clone(strings.ToValidUTF8(strings.TrimSpace(value), "?"))
	spoken := !strings.Contains(sign, "=") && !numberValue.MatchString(value) && !strings.HasPrefix(value, "STRESS_")
	valid := !spoken && !strings.ContainsFunc(a.Value, unicode.IsControl) && (a.Value != "" || a.form != inProse)
	return a, len(sign) + length, valid
}

func formOf(lead string) form {
	for _, candidate := range leads {
		if candidate.pattern.MatchString(lead) {
			return candidate.form
		}
	}
	return inProse
}

// readValue finds where a value ends, which for an unquoted list depends on
// what it lists.
func (a assignment) readValue(lead, sign, text string) (value string, length int) {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		if value, _, closed := strings.Cut(text[1:], text[:1]); closed {
			return value, len(value) + 2
		}
	}
	if quote := lead[max(0, len(lead)-1):]; sign == "=" && (quote == `"` || quote == "'") && a.form != inProse {
		if value, _, closed := strings.Cut(text, quote); closed {
			return value, len(value) + 1
		}
	}
	switch {
	case a.form == inPowerShell && strings.HasPrefix(text, "$null"):
		return "", len("$null")
	case strings.HasSuffix(a.Name, "Range"):
		value = rangeValue.FindString(text)
	case strings.HasPrefix(a.Name, ryujit.ModeNames):
		value = modesValue.FindString(text)
	case a.Name == ryujit.StressOnly && a.form == inCmd:
		value, _, _ = strings.Cut(text, "&")
	case a.Name == ryujit.StressOnly && a.form != inProse:
		value = wordValue.FindString(text)
	default:
		value = numberValue.FindString(text)
		if value == "" {
			value = strings.TrimRight(wordValue.FindString(text), "`.,]")
		}
	}
	return value, len(value)
}
