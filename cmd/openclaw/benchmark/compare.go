package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// side is what is measured of both kinds of gateway.
type side struct {
	running
	cpu, check float64
}

func (b *bench) compare() error {
	built, err := b.project(b.skillsInUse)
	if err != nil {
		return err
	}
	rebuild, link, err := b.measureBuilds(built)
	if err != nil {
		return err
	}
	binary, err := os.Stat(built.program)
	if err != nil {
		return err
	}
	ours, err := b.measureSide(built, b.starts, b.turns, b.compiler, "check")
	if err != nil {
		return err
	}
	theirs, err := b.measureReference()
	if err != nil {
		return err
	}

	fmt.Fprint(b.out, "| | Built gateway | OpenClaw | Ratio |\n|---|--:|--:|--:|\n")
	row := func(name, unit string, ours, theirs float64) {
		others := "| |"
		if theirs > 0 {
			others = fmt.Sprintf("%s | %.0f |", figure(theirs, unit), theirs/ours)
		}
		fmt.Fprintf(b.out, "| %s | %s | %s\n", name, figure(ours, unit), others)
	}
	row("Start to ready", "ms", ours.ready, theirs.ready)
	row("Memory when idle", "MiB", ours.idle, theirs.idle)
	row("A turn", "ms", ours.turn, theirs.turn)
	row("CPU for a turn", "ms", ours.cpu, theirs.cpu)
	row(fmt.Sprintf("Checking %d skills", b.checkedSkills), "ms", ours.check, theirs.check)
	row("Size of the binary", "MiB", float64(binary.Size())/(1<<20), 0)
	row("Rebuild after a skill edit", "ms", rebuild, 0)
	row("Bare `go build` of the same", "ms", link, 0)
	fmt.Fprintln(b.out)
	return nil
}

// measureReference does less work, since each start takes seconds.
func (b *bench) measureReference() (side, error) {
	if b.reference == "" {
		return side{}, nil
	}
	g, err := b.project(b.skillsInUse)
	if err != nil {
		return side{}, err
	}
	g.program = b.reference
	return b.measureSide(g, min(b.starts, 3), min(b.turns, 64), b.reference, "skills", "check")
}

func (b *bench) measureSide(g *gateway, starts, turns int, checker string, args ...string) (s side, err error) {
	checked, err := b.project(b.checkedSkills)
	if err != nil {
		return s, err
	}
	check := func(int) error { return run(checked.command(checker, args...)) }
	if err := check(0); err != nil {
		return s, err
	}
	if s.check, err = medianTime(starts, nil, check); err != nil {
		return s, err
	}
	defer g.stop()
	if s.running, err = g.measureRunning(starts, turns, b.settle); err != nil {
		return s, err
	}
	s.cpu, err = g.cpuForATurn(turns)
	return s, err
}

// measureBuilds times `openclaw build` after an edit, and the go command alone in the kept module.
func (b *bench) measureBuilds(g *gateway) (rebuild, link float64, err error) {
	count, module := min(b.starts, 3), filepath.Join(g.home, "module")
	if err := g.build(b.compiler, "--keep", module); err != nil {
		return 0, 0, err
	}
	// The time keeps Go's cache from knowing an edit of an earlier run.
	novelty := func() string { return strconv.FormatInt(time.Now().UnixNano(), 10) }
	edit := func(int) error { return writeSkill(g.skillsDir(), 0, " Edited at "+novelty()+".") }
	if rebuild, err = medianTime(count, edit, func(int) error { return g.build(b.compiler) }); err != nil {
		return 0, 0, err
	}
	source, err := os.ReadFile(filepath.Join(module, "main.go"))
	if err != nil {
		return 0, 0, err
	}
	line := regexp.MustCompile(`CGO_ENABLED=0 .*`).Find(source)
	if line == nil {
		return 0, 0, fmt.Errorf("%s/main.go does not say how it is built", module)
	}
	touch := func(int) error {
		return writeFile(filepath.Join(module, "edit.go"), "package main\n\nconst edited = "+novelty()+"\n")
	}
	link, err = medianTime(count, touch, func(int) error {
		command := exec.Command("sh", "-c", "GOFLAGS= "+string(line)+" -o bare")
		command.Dir = module
		return run(command)
	})
	return rebuild, link, err
}
