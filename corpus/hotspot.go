package corpus

import "github.com/jitstress/jitstress/internal/engine/hotspot/compilelog"

// compilationLog takes the compiled and inlined methods from a LogCompilation file.
type compilationLog struct{ reader compilelog.Reader }

// name returns the method that a line names, if any, and whether the line shows
// that the text is such a log.
func (c *compilationLog) name(line []byte) (name []byte, isLog bool) {
	switch tag, method := c.reader.Read(line); tag {
	case "?xml", "hotspot_log":
		return nil, len(line) > len(tag)+1
	case "nmethod", "task_queued": // a short program exits before its queue is compiled
		return []byte(method), true
	case "parse":
		return []byte(method), method != ""
	}
	return nil, false
}
