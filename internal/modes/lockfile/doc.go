// Package lockfile pins the methods that each mode selects, and tells what moved.
//
// A selection is a pure function, so a lock need not list methods. It holds the
// function's inputs, from which the old sets are computed again, and a digest
// of each set, which proves that they came out the same.
//
// # The file
//
//	version = 1
//	scheme = 'xxhash'
//	seed = '1'
//	corpus = {embedded = 'csc', methods = 17547, digest = 'e1959580a814b15c'}
//	modes = [
//	  {name = 'NoInlining', weight = 25.0, selected = 4419, digest = '78583ffcb94ba985'},
//	]
//
// The version is 2 if the lock pins code or a schedule. The xor schemes have a
// hexadecimal level in place of the seed, and their modes have enum under enum-xor and
// after_count_varn at level 2. Modes are sorted by name, so that a reorder leaves an
// xxhash lock the same.
//
// The corpus is an embedded list, or a file by its path from the lock's folder. One from
// a pipe is neither, and must be given again each time.
//
// A digest is the sum, modulo 2^64, of the XXH64 of each name after the name rule. It
// guards against accidents and is no signature.
//
// # Changes
//
// If the corpus changed, the old modes and the new are both played over today's, so a
// mode is listed only if it changed too. A weight that the lock only assumed, and that is
// now known, passes with a remark. A lock that is damaged, edited or newer than this
// release is an error, and an update never replaces a file that it cannot read as a lock.
package lockfile
