// Package lockfile pins all that decides stress coverage, and tells what moved.
//
// A selection is a pure function, so a lock need not list methods. It holds the
// function's inputs, from which the old decisions are made again.
//
// # The file
//
//	version = 3
//	source = {file = 'modes.toml'}
//	scheme = 'xxhash'
//	seed = '1'
//	corpus = {embedded = 'csc', methods = 17547, digest = 'e1959580a814b15c'}
//	modes = [
//	  {name = 'NoInlining', weight = 25.0, does = {action = 'dont-inline'}, digest = '78583ffcb94ba985'},
//	]
//
// The source and the corpus are built in, or files by their paths from the lock's folder.
// One from a pipe is neither, and must be given again each time.
//
// The xor schemes have a hexadecimal level in place of the seed, and their modes have
// after_count_varn, and enum under enum-xor. Modes are sorted by name, so that a reorder
// leaves an xxhash lock the same. A schedule is stored as the rounds of each mode.
//
// A digest is the sum, modulo 2^64, of the XXH64 of each name after the name rule. A mode's
// is of the methods that draw it in round 0. It guards against accidents and is no signature.
//
// # Changes
//
// A mode has shifted if it does something else, or if some method gains or loses it, after
// masks, at some call site, in some round of a default sweep or at some level from 1 to 255.
// The counts are of the first such round or level.
//
// If the corpus changed, the old modes and the new are both played over today's, so a
// mode is listed only if it changed too. What a release of jitstress changed in a built-in
// catalog, or in the weights that a header borrows, passes with a remark. An update never
// replaces a file that it cannot read as a lock.
package lockfile
