//go:build !amd64 || purego

package selection

type narrowModes struct{}

func (*narrowModes) set(int, uint64, Window) {}

func (b *block) draw(key uint64) uint64 { return b.drawPortable(key) }
