//go:build !linux

package stdin

import "os"

func peek(*os.File, os.FileMode, []byte) (int, bool) { return 0, false }

func unread(*os.File) int { return 0 }

func pathOf(*os.File) string { return "" }
