package node

import (
	"cmp"
	"context"
	"net"
	"os"
	"os/user"
	"runtime"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func osOps() engine.Ops {
	return engine.Ops{
		"os.hostname":   engine.Noted(func(context.Context, *engine.Host, engine.None) (string, error) { return os.Hostname() }),
		"os.name":       engine.Noted(func(context.Context, *engine.Host, engine.None) (systemName, error) { return readSystemName() }),
		"os.load":       engine.Noted(func(context.Context, *engine.Host, engine.None) (systemLoad, error) { return readSystemLoad() }),
		"os.cpuCount":   engine.Noted(func(context.Context, *engine.Host, engine.None) (int, error) { return runtime.NumCPU(), nil }),
		"os.cpus":       engine.Noted(listProcessors),
		"os.user":       engine.Noted(currentUser),
		"os.interfaces": engine.Noted(listInterfaces),
	}
}

type systemName struct {
	Type    string `json:"type"`
	Release string `json:"release"`
	Version string `json:"version"`
	Machine string `json:"machine"`
}

// systemLoad is in bytes and seconds.
type systemLoad struct {
	Total    uint64     `json:"total"`
	Free     uint64     `json:"free"`
	Uptime   float64    `json:"uptime"`
	Averages [3]float64 `json:"averages"`
}

type account struct {
	Username string `json:"username"`
	Home     string `json:"homedir"`
	Shell    string `json:"shell"`
}

func currentUser(context.Context, *engine.Host, engine.None) (account, error) {
	current, err := user.Current()
	if err != nil {
		return account{}, err
	}
	found := account{Username: current.Username[strings.LastIndexByte(current.Username, '\\')+1:], Home: current.HomeDir}
	accounts, _ := os.ReadFile("/etc/passwd") // A system without it names no shell.
	for line := range strings.Lines(string(accounts)) {
		if fields := strings.Split(strings.TrimSpace(line), ":"); len(fields) == 7 && fields[0] == current.Username {
			found.Shell = fields[6]
		}
	}
	return found, nil
}

// processor holds the lines of /proc that describe one, where the system has those.
type processor struct {
	Model string `json:"model"`
	Speed string `json:"speed"`
	Ticks string `json:"ticks"`
}

func listProcessors(context.Context, *engine.Host, engine.None) ([]processor, error) {
	info, _ := os.ReadFile("/proc/cpuinfo")
	stat, _ := os.ReadFile("/proc/stat")
	described := processor{Model: cmp.Or(procField(info, "model name"), "unknown"), Speed: procField(info, "cpu MHz")}
	var all []processor
	for line := range strings.Lines(string(stat)) {
		if name, ticks, _ := strings.Cut(line, " "); strings.HasPrefix(name, "cpu") && name != "cpu" {
			all = append(all, processor{described.Model, described.Speed, ticks})
		}
	}
	for len(all) < runtime.NumCPU() {
		all = append(all, described)
	}
	return all, nil
}

// procField is the first value of a name in lines of "name: value".
func procField(text []byte, name string) string {
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

type interfaceAddress struct {
	Address  string `json:"address"`
	Netmask  string `json:"netmask"`
	Family   string `json:"family"`
	MAC      string `json:"mac"`
	Internal bool   `json:"internal"`
	CIDR     string `json:"cidr"`
	ScopeID  *int   `json:"scopeid,omitempty"`
}

func listInterfaces(context.Context, *engine.Host, engine.None) (map[string][]interfaceAddress, error) {
	interfaces, err := net.Interfaces()
	all := map[string][]interfaceAddress{}
	for _, device := range interfaces {
		addresses, _ := device.Addrs() // One that has just gone has none.
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && device.Flags&net.FlagUp != 0 {
				all[device.Name] = append(all[device.Name], describeInterface(device, network))
			}
		}
	}
	return all, err
}

func describeInterface(device net.Interface, network *net.IPNet) interfaceAddress {
	described := interfaceAddress{
		Address: network.IP.String(), Netmask: net.IP(network.Mask).String(), Family: "IPv4", CIDR: network.String(),
		MAC: cmp.Or(device.HardwareAddr.String(), "00:00:00:00:00:00"), Internal: device.Flags&net.FlagLoopback != 0,
	}
	if network.IP.To4() == nil {
		described.Family, described.ScopeID = "IPv6", new(0)
		if network.IP.IsLinkLocalUnicast() {
			described.ScopeID = &device.Index
		}
	}
	return described
}
