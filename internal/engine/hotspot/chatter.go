package hotspot

import "regexp"

// chatter is what the launcher and the JVM say about their options, and their log lines.
var chatter = []*regexp.Regexp{
	regexp.MustCompile(`^(NOTE: )?Picked up \w+: `),
	regexp.MustCompile(`^(OpenJDK|Java HotSpot\(TM\)) [\w -]*VM warning: `),
	regexp.MustCompile(`^\[[\d.,]+s\]\[warning *\]\[`),
}
