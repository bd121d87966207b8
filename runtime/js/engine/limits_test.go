package engine_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type closeFlag struct{ atomic.Bool }

func (c *closeFlag) Close() error {
	c.Store(true)
	return nil
}

// resources are operations that hold something until the VM dies.
type resources struct {
	handle, worker closeFlag
	waiting        chan struct{}
}

func (r *resources) ops() engine.Ops {
	return engine.Ops{
		"hold": engine.Pure(func(ctx context.Context, host *engine.Host, _ engine.None) (engine.None, error) {
			host.Add(&r.handle)
			close(r.waiting)
			<-ctx.Done()
			return engine.None{}, r.worker.Close()
		}),
		"wait": engine.Pure(func(ctx context.Context, _ *engine.Host, _ engine.None) (engine.None, error) {
			<-ctx.Done()
			return engine.None{}, nil
		}),
		"quick": engine.Pure(func(context.Context, *engine.Host, engine.None) (int, error) { return 1, nil }),
	}
}

func TestARunawayKillsItsVMAlone(t *testing.T) {
	neighbour := start(t, "exports.run = () => 'alive'", engine.Options{})
	for name, test := range map[string]struct {
		body string
		want error
	}{
		"loop":                {"for (;;) {}", engine.ErrDeadline},
		"loop that catches":   {"for (;;) try { for (;;) {} } catch {} finally { continue }", engine.ErrDeadline},
		"loop of awaits":      {"for (;;) await 0", engine.ErrDeadline},
		"loop of microtasks":  {"const again = () => { Promise.resolve().then(again) }; again(); await new Promise(() => {})", engine.ErrDeadline},
		"loop of ticks":       {"const again = () => host.nextTick(again); again(); await new Promise(() => {})", engine.ErrDeadline},
		"loop of host calls":  {"for (;;) host.call('quick')", engine.ErrDeadline},
		"loop in a timer":     {"await new Promise(() => host.timer(0, () => { for (;;) {} }))", engine.ErrDeadline},
		"backtracking":        {"/(a+)+$/.test('a'.repeat(64) + 'b')", engine.ErrDeadline},
		"many objects":        {"const all = []; for (;;) all.push({ text: 'x'.repeat(999) })", engine.ErrMemory},
		"one large buffer":    {"new ArrayBuffer(1e9)", engine.ErrMemory},
		"hog that catches":    {"const all = []; try { for (;;) all.push(new Uint8Array(1e5)) } catch { return 'survived' }", engine.ErrMemory},
		"growing map":         {"const all = new Map(); for (let i = 0; ; i++) all.set('k' + i, i)", engine.ErrMemory},
		"operations unending": {"for (;;) host.start('wait')", engine.ErrMemory},
	} {
		t.Run(name, func(t *testing.T) {
			held := resources{waiting: make(chan struct{})}
			options := engine.Options{Ops: held.ops(), MemoryLimit: 4 << 20, Deadline: time.Minute}
			if errors.Is(test.want, engine.ErrDeadline) {
				options.MemoryLimit, options.Deadline = 0, 150*time.Millisecond
			}
			vm := start(t, "exports.hold = () => host.start('hold');\nexports.run = async () => { "+test.body+" }", options)
			inFlight := make(chan error, 1)
			go func() { inFlight <- vm.Call(t.Context(), "plugin", "hold", nil, nil) }()
			select {
			case <-held.waiting:
			case <-vm.Done():
				t.Skip("the machine is too busy for so short a deadline")
			}

			err := vm.Call(t.Context(), "plugin", "run", nil, nil)
			for _, err := range []error{err, <-inFlight, vm.Err(), vm.Call(t.Context(), "plugin", "run", nil, nil), vm.Idle(t.Context())} {
				if !errors.Is(err, test.want) {
					t.Fatalf("got %v, want %v", err, test.want)
				}
			}
			// These two are often stopped between callbacks, where no code of the plugin is running.
			if !strings.Contains(err.Error(), "(at plugin.js:3:") && name != "loop of ticks" && name != "loop of microtasks" && name != "loop of awaits" {
				t.Errorf("%q does not name the line", err)
			}
			if err := vm.Close(); err != nil || !held.handle.Load() || !held.worker.Load() {
				t.Errorf("Close: %v; handle closed: %t; operation ended: %t", err, held.handle.Load(), held.worker.Load())
			}
			expect(t, call(t, neighbour, "run", nil), "alive")
		})
	}
}

func TestGarbageDoesNotExhaustTheHeap(t *testing.T) {
	vm := start(t, `const kept = new Uint8Array(12 << 20);
exports.run = () => { for (let i = 0; i < 1e5; i++) { const cycle = { i }; cycle.self = cycle } return 'kept ' + kept.length }`,
		engine.Options{MemoryLimit: 16 << 20})
	expect(t, call(t, vm, "run", nil), "kept 12582912")
}

func TestCallsLeaveNothingBehind(t *testing.T) {
	held := resources{}
	vm := start(t, `exports.run = async () => {
  await host.start('quick');
  await host.start('absent').catch((error) => error.stack);
  await Promise.reject('x').catch(() => host.cancel(host.timer(1e6, () => {})));
  return host.utf8Decode(host.utf8Encode('é'));
};
exports.used = () => require('internal/native').memory()[0]`, engine.Options{Ops: held.ops()})
	usedAfter := func(calls int) (used int) {
		for range calls {
			expect(t, call(t, vm, "run", nil), "é")
		}
		if err := vm.Call(t.Context(), "plugin", "used", nil, &used); err != nil {
			t.Fatal(err)
		}
		return used
	}
	if before, after := usedAfter(100), usedAfter(1000); after > before+32<<10 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
}

func TestWaitingIsNoRunaway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := engine.Pure(func(context.Context, *engine.Host, engine.None) (string, error) {
			time.Sleep(time.Hour)
			return "done", nil
		})
		vm := start(t, "exports.run = async () => host.call('slow') + await host.start('slow') + await new Promise((done) => host.timer(1e7, () => done('!')))",
			engine.Options{Ops: engine.Ops{"slow": slow}})
		expect(t, call(t, vm, "run", nil), "donedone!")
	})
}

func TestIdleWaitsOnlyForWhatIsReferenced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held := resources{}
		vm := start(t, `host.timer(1000, () => host.timer(2000, () => {}));
host.ref(host.timer(9000, () => {}), false);
host.start('wait', null, { unref: true });
const waiting = host.start('wait');
host.timer(5000, () => host.ref(waiting, false))`, engine.Options{Ops: held.ops()})
		began := time.Now()
		if err := errors.Join(vm.Call(t.Context(), "plugin", "", nil, nil), vm.Idle(t.Context())); err != nil {
			t.Fatal(err)
		}
		expect(t, time.Since(began).String(), "5s")
	})
}

func TestCloseEndsAScriptThatIsBusy(t *testing.T) {
	for _, body := range []string{"for (;;) {}", "for (;;) try { host.call('wait') } catch {}"} {
		held := resources{waiting: make(chan struct{})}
		vm := start(t, "exports.run = () => { host.start('hold'); "+body+" }", engine.Options{Ops: held.ops(), Deadline: time.Hour})
		result := make(chan string)
		go func() { result <- call(t, vm, "run", nil) }()
		<-held.waiting
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
		expect(t, <-result, "error: the JavaScript engine was closed")
	}
}
