package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jitstress/jitstress/internal/modes/ryujit/jitcode"

	"github.com/jitstress/jitstress/internal/text/textfile"
)

// variableWeight stands for a call site's weight that is not a constant.
const variableWeight = -1

var (
	// jitFolders are where compiler.h stands, seen from the folders that a user might name.
	jitFolders       = []string{".", "jit", "src/coreclr/jit", "src/coreclr/src/jit", "src/jit"}
	sourceExtensions = []string{".h", ".hpp", ".cpp", ".inl"}

	callSite = regexp.MustCompile(`compStressCompile[\s\v]*\([\s\v]*(?:\w+::)*(STRESS_\w+)[\s\v]*,(?:[\s\v]*(\w+)[\s\v]*\))?`)
)

func isSource(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

// readSource reads C++ source, whose comments may be in any 8-bit encoding.
func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	err = textfile.Lines(path, file, func(_ int, line []byte) error {
		if text.Len() > maxFileSize {
			return fmt.Errorf("over the limit of %d MiB for a source file", maxFileSize>>20)
		}
		text.Write(line)
		return text.WriteByte('\n')
	})
	return text.String(), err
}

// loadFolder reads the modes from the JIT's compiler.h, and their weights from
// the calls of compStressCompile in its sources.
func loadFolder(source string) (*Catalog, error) {
	for _, folder := range jitFolders {
		folder = filepath.Join(source, folder)
		header := filepath.Join(folder, "compiler.h")
		text, err := readSource(header)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		c, err := parseHeader(header, text)
		if err != nil {
			return nil, err
		}
		weights, code, err := readFolder(folder)
		if err != nil {
			return nil, err
		}
		for i := range c.Modes {
			c.Modes[i].setSites(weights[c.Modes[i].Name])
		}
		c.Source = source
		c.setCode(code)
		return c, nil
	}
	return nil, fmt.Errorf("--modes %s: this folder has no compiler.h; give the JIT's source folder, src/coreclr/jit", source)
}

// readFolder finds the weight at every call site, by mode, and the code that decides.
func readFolder(folder string) (weights map[string][]int, code jitcode.Code, err error) {
	weights = map[string][]int{}
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isSource(path) || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		text, err := readSource(filepath.Join(folder, path))
		addSiteWeights(weights, text)
		code.Add(text)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	// The string hash is the runtime's, and a checkout of the JIT alone lacks it.
	text, err := readSource(filepath.Join(folder, "..", "inc", "utilcode.h"))
	if errors.Is(err, fs.ErrNotExist) {
		return weights, code, nil
	}
	code.Add(text)
	return weights, code, err
}

// setCode lets the JIT's code, which is the better witness, overrule its header on the scheme.
func (c *Catalog) setCode(code jitcode.Code) {
	if code.Decides() {
		c.Code = code
	}
	c.Scheme = cmp.Or(SchemeOf(code), c.Scheme)
	if differences := code.Recognize(); len(differences) > 0 {
		c.Caveat = fmt.Sprintf("the JIT in %s does not decide with code that jitstress knows, so what %s says of it may be wrong: %s",
			c.Source, c.Scheme, strings.Join(differences, "; "))
	}
}

// SchemeOf is the scheme whose salt a JIT's code uses, or "" if that is neither.
func SchemeOf(code jitcode.Code) Scheme {
	return map[jitcode.Salt]Scheme{jitcode.EnumValue: EnumXor, jitcode.NameHash: NameXor}[code.Salt()]
}

func addSiteWeights(weights map[string][]int, source string) {
	if !strings.Contains(source, "compStressCompile") {
		return
	}
	for _, call := range callSite.FindAllStringSubmatch(codeOf(source), -1) {
		weight := variableWeight
		if call[2] == "MAX_STRESS_WEIGHT" {
			weight = 100
		} else if literal, err := strconv.ParseUint(strings.TrimRight(call[2], "uU"), 0, 8); err == nil && literal <= 100 {
			weight = int(literal)
		}
		weights[call[1]] = append(weights[call[1]], weight)
	}
}

// setSites gives a mode the weights of its call sites. With no constant among
// them, the weight that it has stays as an assumption.
func (m *Mode) setSites(weights []int) {
	m.Basis = fmt.Sprintf("call sites: %d", len(weights))
	m.VariableSite = slices.Contains(weights, variableWeight)
	constants := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(weights))), func(w int) bool { return w == variableWeight })
	m.Sites, m.Assumed = nil, len(constants) == 0
	if !m.Assumed {
		m.Weight, m.WasAssumed = float64(slices.Max(constants)), 0
	}
	if len(constants) > 1 {
		m.Sites = constants
	}
}
