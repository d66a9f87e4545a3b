package report

// The tables and sentences that an HTML page shares with the text report, so
// that both say the same.
var (
	ComparisonSummary  = comparisonSummary
	ComparisonWarnings = comparisonWarnings
	DifferenceCells    = differenceCells
	ResultDetails      = resultDetails
	MethodTable        = methodTable
	PhaseTable         = phaseTable
	VerdictOrder       = verdictOrder

	VarianceHeading = varianceHeading
	VarianceTable   = varianceTable
	VarianceAdvice  = varianceAdvice
	StatedTable     = statedTable

	TestNotes    = testNotes
	ReachedShare = reachedShare
)
