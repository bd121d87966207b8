package plan

import (
	"slices"
	"strings"
	"sync"
)

// TestKind says what a test looks for.
type TestKind string

// The kinds of test.
const (
	TestBin TestKind = "bin"
	TestEnv TestKind = "env"
)

// Test is a requirement that only the target can decide. It passes when any of its names is there.
type Test struct {
	Kind  TestKind `json:"kind"`
	AnyOf []string `json:"anyOf"`
}

// Host answers tests.
type Host struct {
	HasBin func(name string) bool
	HasEnv func(name string) bool
}

// Passes runs the test.
func (t Test) Passes(host Host) bool {
	if t.Kind == TestBin {
		return slices.ContainsFunc(t.AnyOf, host.HasBin)
	}
	return slices.ContainsFunc(t.AnyOf, host.HasEnv)
}

// String says what the test needs: "the program jq".
func (t Test) String() string {
	if t.Kind == TestBin {
		return "the program " + strings.Join(t.AnyOf, " or ")
	}
	return "the variable " + strings.Join(t.AnyOf, " or ")
}

// Results gives the outcome of each of a Plan's tests.
type Results struct {
	tests    []Test
	host     Host
	outcomes []outcome
}

type outcome struct {
	once   sync.Once
	passed bool
}

// RunTests runs each test once, in the background, so that a start waits only for those that it asks about.
func RunTests(tests []Test, host Host) Results {
	r := Results{tests: tests, host: host, outcomes: make([]outcome, len(tests))}
	go func() {
		for test := range tests {
			r.Passed(test)
		}
	}()
	return r
}

// Passed reports the outcome of the test with an index.
func (r Results) Passed(test int) bool {
	o := &r.outcomes[test]
	o.once.Do(func() { o.passed = r.tests[test].Passes(r.host) })
	return o.passed
}

// FirstUnmet returns the first of the needed tests that failed, or -1.
func (r Results) FirstUnmet(needs []int) int {
	for _, test := range needs {
		if !r.Passed(test) {
			return test
		}
	}
	return -1
}
