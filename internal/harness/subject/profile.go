package subject

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/modes/catalog"
	"github.com/jitstress/jitstress/internal/text/textfile"
	"github.com/jitstress/jitstress/internal/text/tomlfile"
	"github.com/jitstress/jitstress/internal/trial"
)

func isProfileFile(runtime string) bool { return strings.EqualFold(filepath.Ext(runtime), ".toml") }

// readProfile reads and checks a user's profile, with the catalog that it names.
func readProfile(path string) (*trial.UserProfile, error) {
	text, err := textfile.Read(path, tomlfile.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("--runtime: %w", err)
	}
	profile, err := engine.ParseProfile(path, text)
	stored := &trial.UserProfile{Path: path, Text: string(text)}
	if err != nil || profile.Modes == "" {
		return stored, err
	}
	source := profile.Modes
	if !filepath.IsAbs(source) {
		source = filepath.Join(filepath.Dir(path), source)
	}
	if text, err = textfile.Read(source, tomlfile.MaxSize); err != nil {
		return nil, fmt.Errorf("%s: modes: %w", path, err)
	}
	stored.ModesName, stored.Modes = profile.Modes, string(text)
	listed, err := catalog.Parse(source, text)
	if err != nil {
		return nil, err
	}
	known := slices.Concat(listed.Modes, profile.Cures.Switches)
	for _, name := range profile.NamedModes() {
		if !slices.ContainsFunc(known, func(mode catalog.Mode) bool { return mode.Name == name }) {
			return nil, fmt.Errorf("%s names the mode %q, which %s lacks; correct or remove it", path, name, source)
		}
	}
	return stored, nil
}
