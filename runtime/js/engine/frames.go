package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-sourcemap/sourcemap"
)

// runtimePrefix begins the file name of each module that comes from a Folder.
const runtimePrefix = "node:"

// frame is one call in a stack, with its position in the original source. A native function has no File.
type frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
}

// sourceMaps gives the source map of a script by its file, or nil.
type sourceMaps map[string]func() *sourcemap.Consumer

func newSourceMaps(scripts map[string]Script) sourceMaps {
	maps := sourceMaps{}
	for name, script := range scripts {
		if script.SourceMap == nil {
			continue
		}
		// A map that cannot be read leaves the bundle's own positions, and must not hide the error being reported.
		maps[cmp.Or(script.File, name)] = sync.OnceValue(func() *sourcemap.Consumer {
			data, err := script.SourceMap()
			if err != nil {
				return nil
			}
			parsed, _ := sourcemap.Parse("", data)
			return parsed
		})
	}
	return maps
}

// frames reads a raw stack. It leaves out the engine's own frames.
func (m sourceMaps) frames(raw string) []frame {
	frames := []frame{}
	for line := range strings.Lines(raw) {
		f, ok := parseFrame(line)
		if ok && !f.isPlumbing() {
			frames = append(frames, m.original(f))
		}
	}
	return frames
}

// isPlumbing is true of the frames that V8 would not show, such as the position in a text that JSON.parse refused.
func (f frame) isPlumbing() bool {
	if f.File == "" {
		return slices.Contains([]string{"", "call", "apply"}, f.Function)
	}
	name, internal := strings.CutPrefix(f.File, runtimePrefix+"internal/")
	return f.File == "<input>" || internal && slices.Contains([]string{"loader", "host", "hooks", "errors", "stack"}, name)
}

// parseFrame reads "at name (file:1:2)", "at name (native)" or "at file:1:2".
func parseFrame(line string) (frame, bool) {
	place, ok := strings.CutPrefix(strings.TrimSpace(line), "at ")
	if !ok {
		return frame{}, false
	}
	var f frame
	if name, inner, found := strings.Cut(place, " ("); found && strings.HasSuffix(inner, ")") {
		f.Function, place = name, strings.TrimSuffix(inner, ")")
	}
	if f.Function == "<anonymous>" || f.Function == "<eval>" {
		f.Function = ""
	}
	if rest, column, ok := cutNumber(place); ok {
		if file, number, ok := cutNumber(rest); ok {
			f.File, f.Line, f.Column = file, number, column
		}
	}
	return f, true
}

func cutNumber(text string) (rest string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number, colon >= 0 && err == nil
}

func (m sourceMaps) original(f frame) (mapped frame) {
	defer func() {
		if recover() != nil { // The library trusts the indexes in a map.
			mapped = f
		}
	}()
	if f.Line == 1 && f.Column > len(modulePrefix) {
		f.Column -= len(modulePrefix)
	}
	load := m[f.File]
	if load == nil || load() == nil {
		return f
	}
	if file, _, line, column, ok := load().Source(f.Line, f.Column-1); ok && file != "" {
		f.File, f.Line, f.Column = file, line, column+1
	}
	return f
}

// blame is the innermost position in the plugin's own code, or else in one of its dependencies.
func blame(frames []frame) string {
	best := ""
	for _, f := range frames {
		if f.File == "" || strings.HasPrefix(f.File, runtimePrefix) {
			continue
		}
		place := fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
		if !strings.Contains(f.File, "node_modules/") {
			return place
		}
		best = cmp.Or(best, place)
	}
	return best
}

// blameStack is blame for the text of a stack that has been mapped already.
func blameStack(stack string) string {
	var frames []frame
	for line := range strings.Lines(stack) {
		if f, ok := parseFrame(line); ok {
			frames = append(frames, f)
		}
	}
	return blame(frames)
}

// where is the place that the plugin's code has reached.
func (vm *VM) where() string { return blame(vm.maps.frames(vm.js.rawStack())) }

// whereNow is where for a VM that is about to die, and may be in the middle of an allocation.
func (vm *VM) whereNow() string {
	vm.js.heap.limit = math.MaxInt
	frames := vm.js.activeFrames()
	for i, f := range frames {
		frames[i] = vm.maps.original(f)
	}
	return blame(frames)
}
