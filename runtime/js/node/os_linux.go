package node

import (
	"fmt"
	"os"
)

func readSystemLoad() (load systemLoad, err error) {
	memory, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return load, err
	}
	uptime, _ := os.ReadFile("/proc/uptime") // If these are missing, the scan says so.
	averages, _ := os.ReadFile("/proc/loadavg")
	var idle float64
	_, err = fmt.Sscanf(fmt.Sprint(procField(memory, "MemTotal"), " ", procField(memory, "MemAvailable"), " ", string(uptime), string(averages)),
		"%d kB %d kB %f %f\n%f %f %f", &load.Total, &load.Free, &load.Uptime, &idle, &load.Averages[0], &load.Averages[1], &load.Averages[2])
	load.Total, load.Free = load.Total<<10, load.Free<<10
	return load, err
}
