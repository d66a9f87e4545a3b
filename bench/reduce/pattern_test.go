package main

import (
	"slices"
	"testing"
)

func TestPattern(t *testing.T) {
	for _, tc := range []struct {
		text    string
		matched []uint64 // of the IDs 0 to 7
		disable bool
	}{
		{"y", []uint64{0, 1, 2, 3, 4, 5, 6, 7}, false},
		{"n", []uint64{0, 1, 2, 3, 4, 5, 6, 7}, true},
		{"+01+10", []uint64{1, 2, 5, 6}, false},
		{"1+00-101", []uint64{0, 1, 3, 4, 7}, false},
		{"-0-x07", []uint64{1, 3, 5}, false},
		{"v!+x3", []uint64{3}, true},
	} {
		p, err := parsePattern(tc.text)
		matched := slices.DeleteFunc([]uint64{0, 1, 2, 3, 4, 5, 6, 7}, func(id uint64) bool { return !p.matches(id) })
		if err != nil || !slices.Equal(matched, tc.matched) || p.disable != tc.disable {
			t.Errorf("%q matches %v, disable %v, error %v; want %v, %v", tc.text, matched, p.disable, err, tc.matched, tc.disable)
		}
	}
	for _, text := range []string{"", "2", "0-1+0", "x"} {
		if _, err := parsePattern(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// Removing "y" leaves nothing of any pattern.
func FuzzPattern(f *testing.F) {
	f.Add("v+01+x3f-110", uint64(5))
	f.Fuzz(func(t *testing.T, text string, id uint64) {
		if p, err := parsePattern(text + "-y"); err == nil && p.matches(id) {
			t.Errorf("%q matches %#x", text+"-y", id)
		}
	})
}
