package runner

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	jvmSource   = regexp.MustCompile(`\.(java|kt|groovy)$`)
	packageLine = regexp.MustCompile(`(?m)^package\s+([\w.]+)`)
)

// inCode returns names by which a build tool can select tests. Reports may have what
// @DisplayName says instead, and such a test stands for all of the file that gives it that name.
func (p project) inCode(tests []string) (names []string) {
	if len(tests) == 0 {
		return nil
	}
	displayed := p.displayNames()
	for _, test := range tests {
		class, method, _ := strings.Cut(test, "#")
		owners := displayed[class]
		if outer, _, _ := strings.Cut(class, "$"); slices.Contains(displayed[method], outer) {
			owners = []string{outer}
		}
		if owners == nil {
			names = append(names, test)
		}
		for _, owner := range owners {
			names = append(names, owner, owner+"$*")
		}
	}
	return names
}

var displayName = regexp.MustCompile(`DisplayName\(\s*(?:value\s*=\s*)?("(?:\\.|[^"\\])*")`)

// displayNames has the top-level classes in which each display name is given.
func (p project) displayNames() map[string][]string {
	classes := map[string][]string{}
	for _, root := range p.find("src") {
		_ = filepath.WalkDir(inFolder(p.command, root), func(path string, _ fs.DirEntry, _ error) error {
			if !jvmSource.MatchString(path) {
				return nil
			}
			source, _ := readReport(path) // the tool reports a file that it cannot read
			class := jvmSource.ReplaceAllString(filepath.Base(path), "")
			if match := packageLine.FindStringSubmatch(source); match != nil {
				class = match[1] + "." + class
			}
			for _, match := range displayName.FindAllStringSubmatch(source, -1) {
				name, _ := strconv.Unquote(match[1])
				classes[name] = append(classes[name], class)
			}
			return nil
		})
	}
	return classes
}
