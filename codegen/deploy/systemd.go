package deploy

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

const unit = `# Install:
#   useradd --system --user-group --home-dir /var/lib/{name} --shell /usr/sbin/nologin {name}
#   install -D -m 755 gateway {shellBinary}
#   install -D -m 640 -g {name} /dev/null /etc/{name}/env
# Put NAME=value lines in /etc/{name}/env, and the content of the build's secrets file if it wrote one.
#   Required: {required}
#   Optional: {optional}
# Then:
#   systemctl enable --now {name}

[Unit]
Description=OpenClaw gateway {name}
After=network.target

[Service]
Type=exec
User={name}
ExecStart={binary} gateway --env-file %d/env{flags}
LoadCredential=env:/etc/{name}/env
Environment=OPENCLAW_STATE_DIR=/var/lib/{name} HOME=/var/lib/{name}
StateDirectory={name}
StateDirectoryMode=0700
WorkingDirectory=/var/lib/{name}
Restart=on-failure
RestartSec=2
KillMode=mixed
TimeoutStopSec={stop}
UMask=0077

CapabilityBoundingSet={capabilities}
AmbientCapabilities={capabilities}
NoNewPrivileges=yes
ProtectSystem=strict
ProtectHome=yes
PrivateTmp=yes
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectKernelModules=yes
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX AF_NETLINK
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallErrorNumber=EPERM
{isolation}

[Install]
WantedBy=multi-user.target
`

const withoutSandbox = `SystemCallFilter=@system-service
RestrictNamespaces=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelTunables=yes
ProtectProc=invisible`

const withSandbox = `# The gateway's own sandbox makes namespaces and uses Landlock, and needs /proc without parts hidden.
SystemCallFilter=@system-service @mount landlock_create_ruleset landlock_add_rule landlock_restrict_self seccomp
RestrictNamespaces=user mnt net pid ipc uts`

// Systemd returns a hardened unit for the gateway at binary, which defaults to /usr/local/bin/<name>.
func Systemd(p *plan.Plan, name, binary string) (string, error) {
	binary = cmp.Or(binary, "/usr/local/bin/"+name)
	if err := cmp.Or(checkName(name), checkLinux(p)); err != nil {
		return "", err
	}
	// systemd refuses these in a program's name, quoted or not.
	if !path.IsAbs(binary) || strings.ContainsAny(binary, `"'\`) || strings.ContainsFunc(binary, unicode.IsControl) {
		return "", fmt.Errorf("the binary's path %q must be absolute, with no quote, backslash or control character", binary)
	}
	shellBinary := "'" + binary + "'"
	binary = strings.ReplaceAll(binary, "%", "%%")
	if strings.ContainsFunc(binary, unicode.IsSpace) {
		binary = `"` + binary + `"`
	}
	flags, capabilities, isolation := "", "", withoutSandbox
	if workspacesOutsideState(p) {
		flags = " --workspace-root /var/lib/" + name + "/workspaces"
	}
	if p.Config.Gateway.Port < 1024 {
		capabilities = "CAP_NET_BIND_SERVICE"
	}
	if sandboxed(p) {
		isolation = withSandbox
	}
	required, optional := variables(p)
	return strings.NewReplacer(
		"{name}", name, "{binary}", binary, "{shellBinary}", shellBinary, "{flags}", flags,
		"{required}", listed(required), "{optional}", listed(optional),
		"{stop}", fmt.Sprint(stopSeconds), "{capabilities}", capabilities, "{isolation}", isolation,
	).Replace(unit), nil
}
