package main

import (
	"fmt"
	"time"
)

// inContext is how many messages of a long conversation are not compacted, and so go to the model in each turn.
const inContext = 1000

// scale measures the built gateway with much of each thing that can pile up.
func (b *bench) scale() error {
	cases := []struct {
		name   string
		skills int
		fill   func(*stored) error
	}{
		{fmt.Sprintf("%d skills, no sessions", b.skillsInUse), b.skillsInUse, nil},
		{fmt.Sprintf("%d skills", b.manySkills), b.manySkills, nil},
		{fmt.Sprintf("%d stored sessions", b.manySessions), b.skillsInUse, func(s *stored) error { return s.addSessions(b.manySessions) }},
		{fmt.Sprintf("%d compacted messages in each session", b.longHistory), b.skillsInUse, func(s *stored) error { return s.lengthen(b.longHistory, true) }},
		{fmt.Sprintf("%d more messages in each request to the model", inContext), b.skillsInUse, func(s *stored) error { return s.lengthen(inContext, false) }},
	}
	fmt.Fprint(b.out, "| With | Start to ready | Memory when idle | A turn |\n|---|--:|--:|--:|\n")
	for _, c := range cases {
		r, err := b.measureWith(c.skills, c.fill)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Fprintf(b.out, "| %s | %s | %s | %s |\n", c.name, figure(r.ready, "ms"), figure(r.idle, "MiB"), figure(r.turn, "ms"))
	}
	return nil
}

func (b *bench) measureWith(skills int, fill func(*stored) error) (running, error) {
	g, err := b.project(skills)
	if err != nil {
		return running{}, err
	}
	defer g.stop()
	if err := g.build(b.compiler); err != nil {
		return running{}, err
	}
	if fill != nil {
		if err := g.fill(fill); err != nil {
			return running{}, err
		}
	}
	// The disk is still writing what was just made.
	time.Sleep(b.settle)
	return g.measureRunning(b.starts, b.turns, b.settle)
}
