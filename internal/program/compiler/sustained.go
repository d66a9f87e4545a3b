package compiler

import "slices"

// Sustain lets Roslyn's hot code be compiled again, which pays where it gets a great deal of source.
// Call it before the first request.
func (c *Compiler) Sustain() {
	c.env = slices.DeleteFunc(c.env, func(setting string) bool { return setting == "DOTNET_TC_CallCounting=0" })
}
