package reduce

import "context"

func testCaseOf(string) string { return "" }

// NarrowTests runs fewer tests.
func (s *Search) NarrowTests(_ context.Context, c Case) (Case, error) { return c, nil }
