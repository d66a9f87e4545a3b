package store

// Pinned returns what the campaign in a folder has pinned under a name, and
// reports whether there is a campaign to resume.
func (s Folder) Pinned(name string) (Identity, bool) {
	if s.Dir == "" || s.Restart {
		return nil, false
	}
	file, err := openPath(s.Dir)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	lines := newReader(file)
	if _, err := lines.header(); err != nil || !lines.moreEntries() {
		return nil, false
	}
	return lines.pins[name], true
}
