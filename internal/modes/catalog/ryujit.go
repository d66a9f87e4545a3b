package catalog

// RyuJITSites is what RyuJIT's source says of a mode. It gives a mode a weight
// at each call site, and the mode's Weight is the largest. These fields describe
// a list and not a run, so repro files leave them out.
type RyuJITSites struct {
	Sites        []int  `toml:"sites" json:"-"`         // the distinct weights, ascending; empty if Weight is the only one
	VariableSite bool   `toml:"variable_site" json:"-"` // one more site computes its weight
	Assumed      bool   `toml:"assumed" json:"-"`       // the real weight is not known
	Calls        []Call `toml:"-" json:"-"`             // in a folder, every call
	Basis        string `toml:"basis" json:"-"`         // how the weight is known
	Enum         int    `toml:"-" json:"-"`             // the value in RyuJIT's enum, from the order
	AfterVarn    bool   `toml:"-" json:"-"`             // stands after COUNT_VARN, and so is always on at level 2
}

// WeightSource says where the weights of a list that was read from C++ come from.
type WeightSource string

// The sources of weights.
const (
	Borrowed  WeightSource = "borrowed" // from the built-in lists, since a header has none
	FromCalls WeightSource = "call sites"
)
