package faillog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/text/shell"
)

// Tool is a program that runs the JIT by itself, and takes its settings as options.
type Tool string

// The tools. With none, the runtime ran the JIT.
const (
	SuperPMI  Tool = "superpmi"
	Crossgen2 Tool = "crossgen2"
	ILC       Tool = "ilc"
)

// Host is what ran the JIT, and where.
type Host struct {
	Machine shell.Dialect // the usual shell of its system, if that is known
	Tool    Tool
	// For SuperPMI: the number of the method's context, its .mch file and the JIT's library.
	Context, Collection, JIT string
	// Command is a compiler's command line, without the JIT's settings.
	Command []string
}

// hostSigns follows a log for what ran the JIT.
type hostSigns struct {
	Host
	crossgen2      bool // it has been named since the last failure
	runtimeAssert  int  // the last line on which the runtime reported an assert
	collectionLine int
}

// maxHostLine bounds the lines that are searched for paths and commands.
const maxHostLine = 16 << 10

var (
	// CI names a test after its .cmd file on every system.
	windowsSign = regexp.MustCompile(`\b[A-Za-z]:\\|\.exe\b|(?i:\b(?:coreclr |net\d+\.0-)windows\b)`)
	unixSign    = regexp.MustCompile(`(?:^|[\s"'])/\w+/[\w.]+/|\.sh\b|(?i:\b(?:coreclr |net\d+\.0-)(?:linux|osx))`)
	contextSign = regexp.MustCompile(`<ASSERT> +#(\d+)`)
	word        = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)
	compilerExe = regexp.MustCompile(`(?i)(?:^|[/\\])(crossgen2|ilc)(?:\.dll|\.exe)?$`)
	hostExe     = regexp.MustCompile(`(?i)(?:^|[/\\])(?:corerun|dotnet)(?:\.exe|\.sh|\.cmd)?$`)
	jitLibrary  = regexp.MustCompile(`(?i)(?:^|[/\\])(?:lib)?clrjit\w*\.(?:dll|so|dylib)$`)
)

// noteMachine tells a system by the paths or the CI leg on a line. The patterns
// are slow, and so run only on a line that could change the answer.
func (h *Host) noteMachine(line string) {
	isLeg := strings.Contains(line, "Checked") || strings.Contains(line, "_checked") || strings.Contains(line, ".0-")
	hasDrive := strings.Contains(line, `:\`)
	onWindows := h.Machine == shell.Cmd || h.Machine == shell.PowerShell
	switch {
	case len(line) > maxHostLine:
	case hasDrive && strings.HasPrefix(strings.TrimLeft(line, "> "), "PS "):
		h.Machine = shell.PowerShell
	case onWindows && hasDrive:
	case !onWindows && (isLeg || hasDrive || strings.Contains(line, ".exe")) && windowsSign.MatchString(line):
		h.Machine = shell.Cmd
	case h.Machine != shell.Sh && (isLeg || strings.Contains(line, " /") || strings.HasPrefix(line, "/")) && unixSign.MatchString(line):
		h.Machine = shell.Sh
	}
}

func (h *hostSigns) readLine(number int, line string) {
	if len(line) > maxHostLine {
		return
	}
	h.noteMachine(line)
	if strings.Contains(line, "Assert failure(PID") {
		h.runtimeAssert = number
	}
	if strings.Contains(line, "<ASSERT>") {
		h.Tool, h.Context = SuperPMI, ""
		if match := contextSign.FindStringSubmatch(line); match != nil {
			h.Context = strings.Clone(match[1])
		}
	}
	if strings.Contains(line, "ILC: ") {
		h.Tool = ILC
	}
	if _, path, found := strings.Cut(line, "JIT Path: "); found {
		h.JIT = strings.Clone(strings.TrimSpace(path))
	} else if strings.Contains(line, ".mch") || strings.Contains(line, "clrjit") {
		h.readPaths(number, wordsOf(line))
	}
	if strings.Contains(line, "rossgen2") || strings.Contains(line, "ilc") {
		h.crossgen2 = h.crossgen2 || strings.Contains(line, "rossgen2")
		h.readCommand(wordsOf(line))
	}
}

func wordsOf(line string) []string {
	words := word.FindAllString(strings.Clone(withoutTimestamps(line)), -1)
	for i := range words {
		words[i] = strings.Trim(strings.ReplaceAll(words[i], `"`, ""), "`")
	}
	return words
}

func (h *hostSigns) readPaths(number int, words []string) {
	for _, path := range words {
		// SuperPMI itself prints: Using jit(PATH) with input (PATH)
		path = strings.Trim(strings.TrimPrefix(path, "jit("), "(),.'")
		if jitLibrary.MatchString(path) {
			h.JIT = path
		}
		if !strings.HasSuffix(path, ".mch") {
			continue
		}
		isListed := len(words) == 1 && h.collectionLine == number-1 && number > 1
		h.Collection, h.collectionLine = path, number
		if isListed {
			h.Collection = "" // a list of collections does not say which one failed
		}
	}
}

// readCommand takes a compiler's command line, which has an option after the program.
func (h *hostSigns) readCommand(words []string) {
	at := slices.IndexFunc(words, compilerExe.MatchString)
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "@") }
	if at < 0 || !slices.ContainsFunc(words[at+1:min(len(words), at+3)], isOption) {
		return
	}
	if at > 0 && hostExe.MatchString(words[at-1]) {
		at--
	}
	h.Command = nil
	for i := at; i < len(words) && !slices.Contains([]string{"|", "||", "&&", ">", "2>&1"}, words[i]); i++ {
		switch {
		case words[i] == "--codegenopt":
			i++
		case !strings.HasPrefix(words[i], "--codegenopt"):
			h.Command = append(h.Command, words[i])
		}
	}
	// The prompt of cmd runs into the command.
	if _, program, prompted := strings.Cut(h.Command[0], ">"); prompted {
		h.Command[0] = program
	}
}

// atFailure gives the host of an assert that starts on a line. Crossgen2 is
// itself a managed program: an assert that the runtime reports is in the JIT that
// runs crossgen2, unless the log gave the compiler's own JIT some stress.
func (h *hostSigns) atFailure(line int, hasOptions bool) Host {
	host := h.Host
	isCompilers := h.runtimeAssert == 0 || h.runtimeAssert < line-1 || hasOptions
	if host.Tool == "" && isCompilers && (h.crossgen2 || hasOptions && host.Command != nil) {
		host.Tool = Crossgen2
		if !h.crossgen2 && !strings.Contains(strings.Join(host.Command, " "), "rossgen2") {
			host.Tool = ILC
		}
	}
	h.Tool, h.Context, h.crossgen2 = "", "", false
	return host
}
