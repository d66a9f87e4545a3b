package jitcode

import (
	"fmt"
	"slices"
	"strings"
)

// effect is a statement that bears on a function's result, with the conditions
// under which it runs.
type effect struct {
	meaning string // the same however the code is bracketed and its locals are named
	source  string
}

// reader flattens a function into its effects. It knows just the C++ that the
// deciding code uses: anything else becomes an effect that no model has.
type reader struct {
	tokens  []string
	at      int
	locals  map[string]string // what a parameter or local stands for
	varying int               // the number of locals that are assigned twice
	effects []effect
}

const (
	// maxTokens bounds a function that is read, and so the depth of recursion. The real ones have under 300.
	maxTokens = 2000
	// maxMeaning bounds what a local stands for, which can double with each declaration.
	maxMeaning = 2000
)

var (
	// inert are the starts of statements that only check, print or keep a record.
	inert = strings.Fields("assert noway_assert static_assert printf JITDUMP LIMITED_METHOD_CONTRACT compActiveStressModes")
	// harmlessTypes hold a 32-bit hash, a flag or a string without changing it.
	harmlessTypes = strings.Fields("const auto bool int unsigned uint32_t UINT32 LONG ULONG DWORD COUNT_T LPCSTR LPCWSTR char* WCHAR*")
	synonyms      = map[string]string{
		"u16_strstr": "strstr", "wcsstr": "strstr", modeNames + "W": modeNames, "NULL": "nullptr", maxWeight: "100",
	}
)

// effectsOf reads a function, whose parameters take the given names.
func effectsOf(lines, parameters []string) []effect {
	tokens := tokenize(strings.Join(lines, "\n"))
	open := slices.Index(tokens, "(")
	body := slices.Index(tokens, "{")
	if open < 0 || body < open || len(tokens) > maxTokens {
		return []effect{{source: strings.TrimSpace(lines[0])}}
	}
	r := reader{tokens: tokens, at: body, locals: map[string]string{}}
	for i := open + 1; i < body && len(parameters) > 0; i++ {
		if tokens[i] == "," || tokens[i] == ")" {
			r.locals[tokens[i-1]], parameters = parameters[0], parameters[1:]
		}
	}
	return r.readAll()
}

func (r *reader) readAll() []effect {
	for r.at < len(r.tokens) {
		r.statement(nil, "")
	}
	return r.effects
}

func (r *reader) peek() string {
	if r.at < len(r.tokens) {
		return r.tokens[r.at]
	}
	return ""
}

func (r *reader) take(token string) bool {
	if r.peek() != token {
		return false
	}
	r.at++
	return true
}

// statement reads one statement. The heading is the source of its conditions.
func (r *reader) statement(conditions []string, heading string) {
	keyword, closed := r.peek(), closing(r.tokens, r.at+1)
	switch {
	case r.take("{"):
		for r.at < len(r.tokens) && !r.take("}") {
			r.statement(conditions, heading)
		}
	case (keyword == "if" || keyword == "while") && closed > 0:
		heading += spell(r.tokens[r.at:closed+1]) + " "
		condition := meaningOf(r.tokens[r.at+1:closed+1], r.locals)
		if keyword == "while" {
			condition = "while " + condition
		}
		r.at = closed + 1
		r.statement(append(slices.Clip(conditions), condition), heading)
		if r.take("else") {
			r.statement(append(slices.Clip(conditions), "unless "+condition), heading+"else ")
		}
	case keyword != "":
		start := r.at
		for r.at++; keyword != ";" && keyword[0] != '#' && r.at < len(r.tokens) && !r.take(";"); {
			r.at++
		}
		source := r.tokens[start:r.at]
		if action := r.action(source); action != "" {
			r.effects = append(r.effects, effect{strings.Join(conditions, " && ") + " => " + action, heading + spell(source)})
		}
	}
}

// action is what a simple statement does, or "" if it does nothing that matters.
func (r *reader) action(tokens []string) string {
	if tokens[len(tokens)-1] == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	switch {
	case len(tokens) == 0 || slices.Contains(inert, tokens[0]):
		return ""
	case tokens[0] == "return":
		return "return " + meaningOf(tokens[1:], r.locals)
	}
	name := slices.IndexFunc(tokens, func(token string) bool { return token == "=" || token == "[" }) - 1
	if name < 0 {
		name = len(tokens) - 1
	}
	// A static table, such as a cache, starts out as zeros.
	isTable := tokens[0] == "static" && !slices.Contains(tokens, "=")
	if isTable && isHarmlessType(tokens[1:max(name, 1)]) {
		r.locals[tokens[name]] = "table"
		return ""
	}
	if isHarmlessType(tokens[:name]) {
		return r.declare(tokens[name], tokens[name+1:])
	}
	return meaningOf(tokens, r.locals)
}

func isHarmlessType(tokens []string) bool {
	words := strings.Fields(strings.ReplaceAll(strings.Join(tokens, " "), " *", "*"))
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(harmlessTypes, word) })
}

// declare lets a local stand for its value, or numbers it if that changes later.
func (r *reader) declare(name string, initializer []string) string {
	value := ""
	if len(initializer) > 0 {
		value = meaningOf(initializer[1:], r.locals)
	}
	if !r.assignsLater(name) && len(value) < maxMeaning {
		r.locals[name] = value
		return ""
	}
	r.varying++
	r.locals[name] = fmt.Sprint("local", r.varying)
	if value == "" {
		return ""
	}
	return "(" + r.locals[name] + " = " + value + ")"
}

func (r *reader) assignsLater(name string) bool {
	for i := r.at; i+1 < len(r.tokens); i++ {
		if r.tokens[i] == name && precedence[r.tokens[i+1]] == assignment {
			return true
		}
	}
	return false
}
