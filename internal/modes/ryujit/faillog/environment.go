package faillog

import (
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit"
)

const (
	maxSettings  = 100
	maxScenarios = 32
	// blockGap is the most lines from one assignment of a block to the next.
	blockGap = 3
)

// environment follows the settings down a log. A log may be one shell session,
// in which a variable holds until it is changed, or several runs pasted together.
type environment struct {
	variables ryujit.Settings
	restated  ryujit.Settings // the variables that were set since an earlier failure
	form      form            // in which the variables were last set
	block     []assignment    // neighbouring assignments that are yet to be applied
	blockLine int

	options      ryujit.Settings
	optionLine   int
	prose        ryujit.Settings
	scenarios    []Scenario
	alternatives []ryujit.Setting
	age          ageSigns

	// Each is true from a failure until the next text of its kind, which then
	// belongs to another failure.
	variablesUsed, proseUsed, scenariosUsed bool

	current *Context // nil after a change
	key     string
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

// readText looks at each word of a line that is long enough to matter.
func (e *environment) readText(number int, text string) {
	if strings.Contains(text, "Console log: '") { // the head of a Helix work item
		e.variables, e.restated, e.block, e.options, e.current = nil, nil, nil, nil, nil
	}
	if strings.Contains(text, "Expression: ") { // an assert of the runtime's, whose advice is no setting of the run
		return
	}
	var previous *assignment
	leadStart := 0
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && isWordByte(text[end]); {
			end++
		}
		word, lead, after := text[start:end], text[leadStart:start], text[end:]
		if len(word) < len("NET") {
			continue
		}
		// In a JSON string, the n of \n runs into the next line's first word.
		if strings.HasSuffix(lead, `\`) && word[0] == 'n' && isPrefixed(word[1:]) {
			word, lead, previous = word[1:], "", nil
		}
		if a, used, ok := parseAssignment(lead, word, after, previous); ok {
			a.harmless = a.form == inProse && saysHarmless(lead, previous)
			e.assign(number, a, after[used:])
			previous, leadStart, end = new(a), end+used, end+max(used-1, 0)
		} else if name := scenarioName(word); name != "" {
			e.noteScenario(lead, name, after)
		} else if e.age.note(lead, text[start:]) {
			e.current = nil
		}
	}
}

func (e *environment) assign(line int, a assignment, after string) {
	e.current = nil
	switch a.form {
	case inProse:
		if !a.harmless {
			e.mention(a.Setting, after)
		}
	case inOption:
		if line != e.optionLine {
			e.options, e.optionLine = nil, line
		}
		e.options = bounded(e.options, a.Setting)
	default:
		if line > e.blockLine+blockGap || len(e.block) == maxSettings {
			e.applyBlock()
		}
		e.block, e.blockLine = append(e.block, a), line
	}
}

func bounded(settings ryujit.Settings, setting ryujit.Setting) ryujit.Settings {
	if changed := settings.With(setting); len(changed) <= maxSettings || setting.Decides() {
		return changed
	}
	return settings
}

// applyBlock starts afresh if the block is a whole environment: one that sets
// stress and, like each of CI's, tiering again, or one in another shell's words.
func (e *environment) applyBlock() {
	if len(e.block) == 0 {
		return
	}
	var block ryujit.Settings
	for _, a := range e.block {
		block = append(block, a.Setting)
	}
	again := block.Value("TieredCompilation") != "" && e.variables.Value("TieredCompilation") != ""
	form := e.block[0].form
	if block.HasStress() && (again || e.variablesUsed && form != e.form) {
		e.variables, e.restated, e.form = nil, nil, form
		e.age.startAfresh()
	}
	if e.variablesUsed {
		e.restated, e.options = nil, nil
	}
	for _, setting := range block {
		e.variables = bounded(e.variables, setting)
		if e.variablesUsed || len(e.restated) > 0 {
			e.restated = bounded(e.restated, setting)
		}
	}
	if form != inList || e.form == inProse {
		e.form = form
	}
	e.block, e.variablesUsed = e.block[:0], false
}

func (e *environment) noteScenario(lead, name, after string) {
	// A pipeline, such as jitstress2-jitstressregs, runs many scenarios.
	pipeline := strings.HasSuffix(lead, "runtime-coreclr ") || strings.HasSuffix(lead, "gcstress0x3-") ||
		strings.HasPrefix(after, "-jitstress") || strings.HasPrefix(after, "-gcstress")
	named := func(s Scenario) bool { return s.Name == name }
	if pipeline || strings.HasPrefix(after, "=") || !e.scenariosUsed && (len(e.scenarios) == maxScenarios || slices.ContainsFunc(e.scenarios, named)) {
		return
	}
	scenario, ok := parseScenario(name)
	if !ok {
		return
	}
	if e.scenariosUsed {
		// Another leg does not inherit the variables of the one that failed before.
		if e.variablesUsed && len(e.block) == 0 && !slices.ContainsFunc(e.scenarios, named) && startsLeg(lead) {
			e.variables, e.restated, e.options = nil, nil, nil
		}
		e.scenarios, e.scenariosUsed = nil, false
	}
	e.scenarios, e.current = append(e.scenarios, scenario), nil
}

// startsLeg recognises CI's "coreclr linux x64 Checked NAME" and "CoreCLR_checked-NAME".
func startsLeg(lead string) bool {
	return strings.HasSuffix(lead, "Checked ") || strings.HasSuffix(lead, "hecked-")
}

// atFailure gives the context of a failure here, and a key that is the same
// for the same settings.
func (e *environment) atFailure() (Context, string) {
	e.applyBlock()
	if e.current == nil {
		e.current = new(e.context())
		e.key = spell(e.current.Settings)
	}
	e.variablesUsed, e.proseUsed, e.scenariosUsed, e.age.used = true, true, true, true
	return *e.current, e.key
}
