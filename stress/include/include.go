// Package include holds jitstress.h, the selection function for JITs written
// in C or C++.
package include

import _ "embed" // for the header

// Header is the text of jitstress.h.
//
//go:embed jitstress.h
var Header string
