package catalog

// A Tiering is one way of bringing a program's code to the compilers. A catalog
// that lists any asks for a schedule, in which each round has exactly one.
type Tiering struct {
	Name string `toml:"name" json:"name"`
	// Modes make it up. They are process-wide, and the schedule turns them on in
	// no other way. With none, it is the runtime's default.
	Modes []string `toml:"modes" json:"modes,omitempty"`
	// Offers are the traits that a mode's Needs are matched against.
	Offers []string `toml:"offers" json:"offers,omitempty"`
	// Rank orders the plain rounds, with which a sweep starts: one for each way,
	// with no other mode but those of weight 100. A way of rank 0 has none.
	Rank int `toml:"rank" json:"rank,omitempty"`
	// Turns is its share of the other rounds, against that of the other ways.
	Turns int `toml:"turns" json:"turns,omitempty"`
}

// Placement is what a schedule must know of a mode, beyond its weight.
type Placement struct {
	// Group names alternatives, such as collectors, of which a round has one at most.
	Group string `toml:"group" json:"group,omitempty"`
	// Needs are the traits that a way of tiering must offer for the mode to act in it.
	Needs []string `toml:"needs" json:"needs,omitempty"`
	// Avoids are the modes that it never meets, because together they are too
	// slow or undo each other. It is enough for one of the two to say so.
	Avoids []string `toml:"avoids" json:"avoids,omitempty"`
}
