package ryujit

// Classes is the number of values that Table.Class takes.
const Classes = 25 << 8

// Class groups the hashes for which a mode rolls alike at every level below
// 256. Such a level flips only the low byte, and the other bytes add a multiple
// of 256 to the roll, which has 25 values modulo 100.
func (t *Table) Class(hash uint32, mode int) int {
	salted := hash ^ t.salts[mode]
	return int(salted>>8%25<<8 | salted&0xff)
}
