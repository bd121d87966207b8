package plan

import (
	"sync/atomic"
	"testing"
)

func TestASlowTestHoldsUpNoOther(t *testing.T) {
	var asked atomic.Int32
	slow := make(chan struct{})
	results := RunTests([]Test{{Kind: TestBin, AnyOf: []string{"jq"}}, {Kind: TestEnv, AnyOf: []string{"UNSET", "KEY"}}}, Host{
		HasBin: func(string) bool {
			asked.Add(1)
			<-slow
			return false
		},
		HasEnv: func(name string) bool { return name == "KEY" },
	})
	if unmet := results.FirstUnmet([]int{1}); unmet != -1 {
		t.Errorf("the test %d is unmet, want none", unmet)
	}
	close(slow)
	for range 2 {
		if unmet := results.FirstUnmet([]int{1, 0}); unmet != 0 || asked.Load() != 1 {
			t.Errorf("the test %d is unmet after %d looks for the program, want 0 after 1", unmet, asked.Load())
		}
	}
}
