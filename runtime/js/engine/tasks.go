package engine

import (
	"container/heap"
	"context"
	"math"
	"time"
)

// task is something that JavaScript waits for: a timer, an immediate or an asynchronous operation.
type task struct {
	id         int32
	referenced bool // It keeps the loop from being idle.
	cancel     context.CancelFunc
	cost       int // What it holds outside the VM's heap, and is charged to it.
	due        time.Time
	order      uint64 // Among timers that are due at the same instant.
	position   int    // In the timer queue, counted from 1.
}

type tasks struct {
	pending    map[int32]*task
	timers     timerQueue
	immediates []int32
	referenced int
	count      uint64
}

func (t *tasks) add() *task {
	added := &task{referenced: true}
	for added.id == 0 || t.pending[added.id] != nil {
		t.count++
		added.id, added.order = int32(t.count%math.MaxInt32), t.count
	}
	t.pending[added.id] = added
	t.referenced++
	return added
}

// addTimer takes a negative delay for an immediate.
func (t *tasks) addTimer(delay time.Duration) int32 {
	timer := t.add()
	if delay < 0 {
		t.immediates = append(t.immediates, timer.id)
	} else {
		timer.due = time.Now().Add(delay)
		heap.Push(&t.timers, timer)
	}
	return timer.id
}

func (t *tasks) setReferenced(id int32, referenced bool) {
	found := t.pending[id]
	if found == nil || found.referenced == referenced {
		return
	}
	found.referenced = referenced
	if referenced {
		t.referenced++
	} else {
		t.referenced--
	}
}

// endTask forgets a task, and reports whether it was pending.
func (vm *VM) endTask(id int32) bool {
	found := vm.tasks.pending[id]
	if found == nil {
		return false
	}
	vm.tasks.setReferenced(id, false)
	delete(vm.tasks.pending, id)
	vm.js.heap.used -= found.cost
	if found.position > 0 {
		heap.Remove(&vm.tasks.timers, found.position-1)
	}
	if found.cancel != nil {
		found.cancel()
	}
	return true
}

// timerQueue is a heap.Interface with the earliest timer first.
type timerQueue []*task

func (q timerQueue) Len() int { return len(q) }

func (q timerQueue) Less(i, j int) bool {
	if q[i].due.Equal(q[j].due) {
		return q[i].order < q[j].order
	}
	return q[i].due.Before(q[j].due)
}

func (q timerQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].position, q[j].position = i+1, j+1
}

func (q *timerQueue) Push(timer any) {
	*q = append(*q, timer.(*task))
	timer.(*task).position = len(*q)
}

func (q *timerQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
