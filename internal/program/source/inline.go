package source

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	word = regexp.MustCompile(`[\pL_$][\pL\d_$]*`)
	// atom is an expression that can be copied anywhere, any number of times.
	atom = regexp.MustCompile(`^[\w.$]+$`)
	// primary is a name or a group, followed by calls, indexes and members, once each pair of brackets is a NUL.
	primary  = regexp.MustCompile(`^(new \w+\x00|[\w$]+\x00*|\x00)(\.[\w$]+\x00*)*$`)
	brackets = regexp.MustCompile(`\([^()]*\)`)
	// staticHeader finds a static member's access, which inlining may have to widen.
	staticHeader = regexp.MustCompile(`\b(?:(?:public|internal|protected|private)\s+)*static\b`)
)

// grouped makes an expression safe to stand inside another.
func grouped(expression string) string {
	bare := expression
	for brackets.MatchString(bare) {
		bare = brackets.ReplaceAllString(bare, "\x00")
	}
	if primary.MatchString(bare) {
		return expression
	}
	return "(" + expression + ")"
}

func (p *Plan) callsByMethod() map[int][]Call {
	calls := map[int][]Call{}
	for _, call := range p.outline.Calls {
		calls[call.Of] = append(calls[call.Of], call)
	}
	return calls
}

// isPlainlyCalled reports whether every use of a method is a call with all its arguments.
func (p *Plan) isPlainlyCalled(d int, calls []Call) bool {
	method := p.outline.Declarations[d]
	virtual := method.Bound || len(method.Overrides)+len(p.graph.overriders[d]) > 0
	return !virtual && !slices.Contains(p.entries, d) && len(calls) > 0 && len(calls) == len(p.graph.usesOf[d]) &&
		!slices.ContainsFunc(calls, func(call Call) bool { return len(call.Arguments) != len(method.Parameters) })
}

// inlinedMethods replaces the calls of a method that has one caller, or is only an expression.
func (p *Plan) inlinedMethods() (cuts []Cut) {
	byMethod := p.callsByMethod()
	for d, method := range p.outline.Declarations {
		calls := byMethod[d]
		needed := slices.ContainsFunc(p.needed, func(overloads []int) bool { return slices.Equal(overloads, []int{d}) })
		if !method.Body.Exists() || needed || !p.isPlainlyCalled(d, calls) || len(calls) > 1 && strings.Contains(p.Program.Text(method.Body), ";") {
			continue
		}
		cut := removal(InlineMethod, method.Span)
		for _, call := range calls {
			edits := p.inline(d, call)
			if edits == nil {
				cut.Edits = nil
				break
			}
			cut.Edits = append(cut.Edits, edits...)
		}
		if cut.Edits != nil {
			cut.Edits = append(cut.Edits, p.staticImportsOf(method)...)
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// staticImportsOf removes the imports that name a Java method.
func (p *Plan) staticImportsOf(method Declaration) (edits []Edit) {
	name := strings.NewReplacer("::", ".", "$", ".").Replace(method.Name) + ";"
	for _, declaration := range p.outline.Declarations {
		if declaration.Kind == Import && strings.HasSuffix(p.Program.Text(declaration.Span), " "+name) {
			edits = append(edits, Edit{Span: declaration.Span})
		}
	}
	return edits
}

// inline returns the edits that put a method's text in place of one call, or nil.
func (p *Plan) inline(d int, call Call) []Edit {
	method := p.outline.Declarations[d]
	if method.Span.Contains(call.Span) {
		return nil
	}
	renamed := p.freshNames(method, call)
	setup, changes := p.bindParameters(method, call, renamed)
	self, qualified, opened := p.qualifyMembers(d, call)
	changes = slices.Concat(changes, qualified, p.renames(method.Span, renamed))
	body, _ := p.Program.rewrite(method.Body, changes)
	body = self + setup + body
	value := ""
	if method.Value.Exists() {
		value, _ = p.Program.rewrite(method.Value, changes)
	}

	text := p.Program[call.Span.File].Text
	before := strings.TrimSpace(text[:call.Span.Start])
	standsAlone := strings.HasPrefix(text[call.Span.End:], ";") && (strings.ContainsAny(before[max(0, len(before)-1):], ";{})") || strings.HasSuffix(before, "else"))
	switch {
	case standsAlone:
		if strings.HasSuffix(value, ")") {
			body += value + ";"
		}
		return append(opened, Edit{Span{call.Span.File, call.Span.Start, call.Span.End + 1}, "{" + body + "}"})
	case value == "":
		return append(opened, Edit{call.Span, "{" + body + "}"}) // a lambda's body
	case strings.TrimSpace(body) == "":
		return append(opened, Edit{call.Span, grouped(value)})
	case call.Statement.Exists():
		return append(opened, Edit{call.Statement.start(), body}, Edit{call.Span, grouped(value)})
	}
	return nil
}

// freshNames renames those of a method's variables whose names the caller has too.
func (p *Plan) freshNames(method Declaration, call Call) map[string]string {
	caller := p.graph.declarations[p.graph.ownerOf(call.Span)].Span
	taken := word.FindAllString(p.Program.Text(caller), -1)
	own := word.FindAllString(p.Program.Text(method.Span), -1)
	renamed := map[string]string{}
	for _, variable := range p.outline.Declarations {
		if !method.Span.Contains(variable.Span) || variable.Kind != Local && variable.Kind != Parameter || !slices.Contains(taken, variable.Name) {
			continue
		}
		fresh := variable.Name
		for n := 2; slices.Contains(taken, fresh) || slices.Contains(own, fresh); n++ {
			fresh = fmt.Sprint(variable.Name, n)
		}
		renamed[variable.Name] = fresh
	}
	return renamed
}

func (p *Plan) renames(within Span, renamed map[string]string) (edits []Edit) {
	text := p.Program.Text(within)
	for _, at := range word.FindAllStringIndex(text, -1) {
		if fresh := renamed[text[at[0]:at[1]]]; fresh != "" && !strings.HasSuffix(text[:at[0]], ".") {
			edits = append(edits, Edit{Span{within.File, within.Start + at[0], within.Start + at[1]}, fresh})
		}
	}
	return edits
}

// bindParameters substitutes each argument where that is safe, and otherwise declares a variable for it.
func (p *Plan) bindParameters(method Declaration, call Call, renamed map[string]string) (setup string, edits []Edit) {
	for i, d := range method.Parameters {
		parameter, uses, argument := p.outline.Declarations[d], p.usesOf(d), p.Program.Text(call.Arguments[i])
		written := slices.ContainsFunc(uses, func(use Use) bool { return use.Write })
		if written || len(uses) > 1 && !atom.MatchString(argument) {
			setup += fmt.Sprintf("%s %s = %s;", parameter.Type, cmp.Or(renamed[parameter.Name], parameter.Name), argument)
			continue
		}
		for _, use := range uses {
			edits = append(edits, Edit{use.Span, grouped(argument)})
		}
	}
	return setup, edits
}

// qualifyMembers makes a method's bare names mean the same at a call. It returns
// the declaration of a receiver if one is needed, the edits within the method,
// and those that open its type's members to the caller.
func (p *Plan) qualifyMembers(d int, call Call) (self string, within, opened []Edit) {
	method := p.outline.Declarations[d]
	elsewhere := !p.graph.declarations[p.graph.parent[d]].Span.Contains(call.Span)
	receiver := "this"
	if call.Receiver.Exists() {
		receiver = p.Program.Text(call.Receiver)
	}
	if !atom.MatchString(receiver) {
		self, receiver = fmt.Sprintf("%s self%d = %s;", method.Type, d, receiver), fmt.Sprint("self", d)
	}
	within = p.renames(method.Span, map[string]string{"this": receiver})
	usesReceiver := len(within) > 0
	for _, i := range p.graph.usesIn[d] {
		use := p.graph.uses[i]
		switch {
		case use.Qualifier == "this." && receiver != "this":
			within, usesReceiver = append(within, Edit{use.Span.start(), receiver + "."}), true
		case use.Qualifier != "" && use.Qualifier != "this." && elsewhere:
			within = append(within, Edit{use.Span.start(), use.Qualifier})
			member := p.graph.declarations[use.Of].Span
			header := staticHeader.FindString(p.Program.Text(member))
			hidden := strings.Contains(header, "private") || header == "static" && path.Ext(p.Program[member.File].Path) == ".cs"
			if at := staticHeader.FindStringIndex(p.Program.Text(member)); hidden {
				opened = append(opened, Edit{Span{member.File, member.Start + at[0], member.Start + at[1]}, "public static"})
			}
		}
	}
	if !usesReceiver {
		self = ""
	}
	return self, within, opened
}

func (p *Plan) usesOf(d int) []Use {
	uses := make([]Use, len(p.graph.usesOf[d]))
	for i, use := range p.graph.usesOf[d] {
		uses[i] = p.graph.uses[use]
	}
	return uses
}

// inlinedVariables puts a variable's one value in place of each read, or drops
// a variable that is never read.
func (p *Plan) inlinedVariables() (cuts []Cut) {
	for d, variable := range p.outline.Declarations {
		if variable.Kind != Local && variable.Kind != Field {
			continue
		}
		uses := p.usesOf(d)
		writes := slices.DeleteFunc(slices.Clone(uses), func(use Use) bool { return !use.Write })
		if slices.ContainsFunc(writes, func(write Use) bool { return !write.Statement.Exists() }) {
			continue
		}
		reads := slices.DeleteFunc(uses, func(use Use) bool {
			return slices.ContainsFunc(writes, func(write Use) bool { return write.Statement.Contains(use.Span) })
		})
		cut, value := removal(InlineVariable, variable.Span), ""
		if variable.Value.Exists() {
			value = p.Program.Text(variable.Value)
		}
		if strings.HasPrefix(value, "{") {
			value = "new " + variable.Type + value
		}
		for _, write := range writes {
			cut.Edits = append(cut.Edits, Edit{write.Statement, ";"})
			value = p.valueAfter(d, write, value)
		}
		for _, read := range reads {
			cut.Edits = append(cut.Edits, Edit{read.Span, grouped(value)})
		}
		if len(reads) == 0 || value != "" && len(writes) <= 1 {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// valueAfter is what a write assigns, in terms of the variable's value before.
func (p *Plan) valueAfter(d int, write Use, before string) string {
	if !write.Value.Exists() {
		return ""
	}
	var edits []Edit
	for _, use := range p.usesOf(d) {
		edits = append(edits, Edit{use.Span, grouped(before)})
	}
	value, _ := p.Program.rewrite(write.Value, edits)
	return value
}

// unusedParameters drops a parameter that nothing reads, with its arguments.
func (p *Plan) unusedParameters() (cuts []Cut) {
	byMethod := p.callsByMethod()
	for d, method := range p.outline.Declarations {
		if len(method.Parameters) == 0 || !p.isPlainlyCalled(d, byMethod[d]) {
			continue
		}
		var spans []Span
		for _, parameter := range method.Parameters {
			spans = append(spans, p.outline.Declarations[parameter].Span)
		}
		for i, parameter := range method.Parameters {
			if len(p.graph.usesOf[parameter]) > 0 {
				continue
			}
			cut := removal(Signature, withComma(spans, i))
			for _, call := range byMethod[d] {
				cut.Edits = append(cut.Edits, Edit{Span: withComma(call.Arguments, i)})
			}
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// directCalls calls an implementation in place of an interface, which frees
// whatever chose between them.
func (p *Plan) directCalls() (cuts []Cut) {
	const mostImplementations = 3
	for _, call := range p.outline.Calls {
		overriders := p.graph.overriders[call.Of]
		if !call.Receiver.Exists() || len(overriders) > mostImplementations {
			continue
		}
		for _, overrider := range overriders {
			if class := p.outline.Declarations[overrider].Type; class != "" {
				cuts = append(cuts, Cut{Kind: Signature, Edits: []Edit{{call.Receiver, "new " + class + "()"}}})
			}
		}
	}
	return cuts
}
