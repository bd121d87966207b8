package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// sessionsInUse is how many sessions take turns, and how many turns run at once.
const sessionsInUse = 8

// medianTime runs work count times and returns milliseconds. before, unless nil, is not timed.
func medianTime(count int, before, work func(i int) error) (float64, error) {
	times := make([]time.Duration, count)
	for i := range times {
		if before != nil {
			if err := before(i); err != nil {
				return 0, err
			}
		}
		began := time.Now()
		if err := work(i); err != nil {
			return 0, err
		}
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[count/2].Seconds() * 1000, nil
}

// running is what is measured of a gateway that runs, in milliseconds and MiB.
type running struct{ ready, idle, turn float64 }

// measureRunning leaves the gateway running. The first start, which unpacks files, is not counted.
func (g *gateway) measureRunning(starts, turns int, settle time.Duration) (r running, err error) {
	if err := g.start(); err != nil {
		return r, err
	}
	if r.ready, err = medianTime(starts, func(int) error { g.stop(); return nil }, func(int) error { return g.start() }); err != nil {
		return r, err
	}
	if err := g.turn("first"); err != nil {
		return r, err
	}
	time.Sleep(settle)
	r.idle = usageOf(g.process.Pid).mebibytes
	r.turn, err = medianTime(turns, nil, func(i int) error { return g.turn(user(i)) })
	return r, err
}

func user(i int) string { return "user-" + strconv.Itoa(i%sessionsInUse) }

// cpuForATurn is in milliseconds.
func (g *gateway) cpuForATurn(turns int) (float64, error) {
	before, each := usageOf(g.process.Pid).cpu, max(turns/sessionsInUse, 1)
	faults := make([]error, sessionsInUse)
	var clients sync.WaitGroup
	for i := range faults {
		clients.Go(func() {
			for n := 0; n < each && faults[i] == nil; n++ {
				faults[i] = g.turn(user(i))
			}
		})
	}
	clients.Wait()
	return (usageOf(g.process.Pid).cpu - before).Seconds() * 1000 / float64(each*sessionsInUse), errors.Join(faults...)
}

type usage struct {
	cpu       time.Duration
	mebibytes float64
}

// usageOf adds up a process and its descendants.
func usageOf(pid int) (total usage) {
	// The fields of /proc/PID/stat, counted from the one after the command's name.
	const parent, firstTime, lastTime, pages = 1, 11, 14, 21
	const tick = 10 * time.Millisecond
	names, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, name := range names {
		stat, _ := os.ReadFile(name) // a process may end meanwhile
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) <= pages {
			continue
		}
		number := func(text string) int { n, _ := strconv.Atoi(text); return n }
		switch id := number(filepath.Base(filepath.Dir(name))); {
		case id == pid:
			for _, ticks := range fields[firstTime : lastTime+1] {
				total.cpu += time.Duration(number(ticks)) * tick
			}
			total.mebibytes += float64(number(fields[pages])*os.Getpagesize()) / (1 << 20)
		case number(fields[parent]) == pid:
			child := usageOf(id)
			total.cpu, total.mebibytes = total.cpu+child.cpu, total.mebibytes+child.mebibytes
		}
	}
	return total
}

func figure(value float64, unit string) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return fmt.Sprintf("%.1f %s", value, unit)
}
