package node

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func readSystemLoad() (systemLoad, error) {
	total, totalErr := unix.SysctlUint64("hw.memsize")
	freePages, freeErr := unix.SysctlUint32("vm.page_free_count")
	booted, bootErr := unix.SysctlTimeval("kern.boottime")
	averages, averagesErr := unix.SysctlRaw("vm.loadavg")
	if err := errors.Join(totalErr, freeErr, bootErr, averagesErr); err != nil {
		return systemLoad{}, err
	}
	load := systemLoad{
		Total: total, Free: uint64(freePages) * uint64(os.Getpagesize()), Uptime: time.Since(time.Unix(booted.Unix())).Seconds(),
	}
	// A struct loadavg is three 32-bit numbers and, at the next multiple of eight, their scale.
	for i := range load.Averages {
		load.Averages[i] = float64(binary.NativeEndian.Uint32(averages[4*i:])) / float64(binary.NativeEndian.Uint64(averages[16:]))
	}
	return load, nil
}
