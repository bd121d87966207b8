// Command benchmark measures a built gateway, beside OpenClaw when that is
// installed, and prints the tables of docs/performance.md. It needs Linux.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// bench is one run of the benchmark.
type bench struct {
	// dir is scratch space, and compiler the openclaw command under test.
	dir, compiler string
	// reference is OpenClaw's command, or "".
	reference string
	// skills is a folder of real skills, or "" for made-up ones.
	skills string
	sizes
	model *model
	out   io.Writer
}

// sizes say how much work is done.
type sizes struct {
	checkedSkills, skillsInUse, starts, turns int
	manySkills, manySessions, longHistory     int
	// settle is the wait before memory counts as idle.
	settle time.Duration
}

func main() {
	b := &bench{out: os.Stdout, sizes: sizes{
		checkedSkills: 948, skillsInUse: 100, starts: 9, turns: 256,
		manySkills: 10_000, manySessions: 100_000, longHistory: 100_000, settle: 5 * time.Second,
	}}
	flag.StringVar(&b.compiler, "compiler", "", "the openclaw `binary` to measure (default: built from this checkout)")
	flag.StringVar(&b.reference, "reference", installedReference(), "OpenClaw's `command`; \"\" measures the built gateway alone")
	flag.StringVar(&b.skills, "skills", "", "a `folder` of skills to use instead of made-up ones")
	only := flag.String("only", "", "run one `part`: compare or scale")
	flag.Parse()
	if err := b.run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string) (err error) {
	if runtime.GOOS != "linux" {
		return errors.New("memory and CPU time are read from /proc, which only Linux has")
	}
	if only != "" && only != "compare" && only != "scale" {
		return fmt.Errorf("-only is compare or scale, not %q", only)
	}
	if b.dir, err = os.MkdirTemp("", "openclaw-benchmark-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if err := b.findCommands(); err != nil {
		return err
	}
	b.model = startModel()
	defer b.model.Close()
	if only != "scale" {
		err = b.compare()
	}
	if only != "compare" && err == nil {
		err = b.scale()
	}
	return err
}

// findCommands makes both paths absolute, since the commands run in other folders.
func (b *bench) findCommands() (err error) {
	if b.compiler == "" {
		b.compiler = filepath.Join(b.dir, "openclaw")
		if err := run(exec.Command("go", "build", "-o", b.compiler, "github.com/openclaw-go/openclaw/cmd/openclaw")); err != nil {
			return err
		}
	}
	for _, command := range []*string{&b.compiler, &b.reference} {
		if *command == "" {
			continue
		}
		if *command, err = exec.LookPath(*command); err == nil {
			*command, err = filepath.Abs(*command)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// installedReference returns the first openclaw on PATH that is a script: this project's is a binary.
func installedReference() string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		name := filepath.Join(dir, "openclaw")
		file, err := os.Open(name)
		if err != nil {
			continue
		}
		start, _ := io.ReadAll(io.LimitReader(file, 2)) // what cannot be read is no script
		_ = file.Close()
		if string(start) == "#!" {
			return name
		}
	}
	return ""
}

func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
