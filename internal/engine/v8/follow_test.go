package v8

import "testing"

// Vitest wraps a file in a function, and shifts its first line to the left to make up for that.
func TestAColumnMayBeNegative(t *testing.T) {
	if got, want := methodName(" /p/cart.js:1:-195"), "<anonymous> (cart.js:1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
