package v8

import "regexp"

// chatter is Node's own warnings, and V8's about flags.
var chatter = []*regexp.Regexp{
	regexp.MustCompile("^\\(node:\\d+\\) (\\[\\w+\\] )?\\w*Warning: |^\\(Use `node --trace-"),
	regexp.MustCompile(`^Warning: disabling flag --`),
}
