package v8

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jitstress/jitstress/internal/engine"
	"github.com/jitstress/jitstress/internal/trial"
)

//go:embed follow.cjs
var followScript []byte

// followFolder makes the script a package, so that its functions are not taken for the program's.
const followFolder = "node_modules/jitstress"

// restricted reports whether node would refuse to load a script of ours.
func (n *node) restricted() bool { return n.own["permission"]+n.own["experimental-permission"] != "" }

// follow has the flags reach every node that the command starts, by whatever means.
func (n *node) follow(process trial.Process, dir string) (engine.Launch, error) {
	if n.restricted() {
		return n.launchWith(process, dir)
	}
	folder := filepath.Join(dir, followFolder)
	script := filepath.Join(folder, "follow.cjs")
	process.Args = append(process.Args, "--require="+script)
	command := n.command
	command.Env = slices.Concat(command.Env, process.Env)
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(script)
	process.Env = append(process.Env, `NODE_OPTIONS=--require="`+quoted+`" `+engine.Getenv(command, "NODE_OPTIONS"))
	settings, err := json.Marshal(struct {
		Node  string   `json:"node"`
		Flags []string `json:"flags"`
	}{n.path, process.Args})
	err = errors.Join(err, os.MkdirAll(folder, 0o700), os.WriteFile(script, followScript, 0o600), os.WriteFile(filepath.Join(folder, "run.json"), settings, 0o600))
	if err != nil {
		return engine.Launch{}, err
	}
	return n.launchWith(process, dir)
}

// Missed implements [engine.Reacher].
func (n *node) Missed(runDir string, pid int) string {
	if _, err := os.Stat(filepath.Join(runDir, followFolder, fmt.Sprint("reached-", pid))); err == nil || n.restricted() {
		return ""
	}
	return "have it be " + n.path + ", with the NODE_OPTIONS that it inherits"
}

// installedProgram has the name of the package that a command runs.
var installedProgram = regexp.MustCompile(`(?:^(?:\S*/)?npx(?: -\S+)* |node_modules/(?:\.bin/)?)((?:@[^/ ]+/)?[^/@ ]+)`)

// libraries are all packages, unless the program is itself one and is no test tool.
func (n *node) libraries() []string {
	match := installedProgram.FindStringSubmatch(filepath.ToSlash(strings.Join(n.command.Args, " ")))
	if match != nil && (engine.Ownership{Libraries: libraries}).Owns("main ("+match[1]+"/index.js:1)") {
		return append(slices.Clip(libraries), "* (jitstress/*)")
	}
	return []string{"* (node:*)", "* (*/*)"}
}
