package deploy

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Replicas says how many pods run a gateway, and what they have in common.
type Replicas struct {
	Count int
	// SharedStore is what the manifest of the plan's store says.
	SharedStore bool
	// WorkspaceClaim, unless empty, names a volume claim that every pod mounts for the workspaces.
	WorkspaceClaim string
}

const (
	ownClaim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: "{name}"
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
`
	ownState = `persistentVolumeClaim:
            claimName: "{name}"`
	oneAtATime = `  # One gateway holds the state at a time.
  replicas: 1
  strategy:
    type: Recreate`

	sharedNote = `# The pods share only the store. Each has its own state folder, which ends with it.
`
	privateWorkspacesNote = `# The workspaces are in it, with the agents' memory and files: --workspace-claim keeps and shares them.
`
	rolling = `  replicas: %d
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}`
	spread = `
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: "{name}"`
	// A pod gets requests until every node has heard that it is ending.
	linger = `
          lifecycle:
            preStop:
              sleep: {seconds: %d}`
	lingerSeconds = 5
	budget        = `---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "{name}"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: "{name}"
`
	workspaceMount = `
            - name: workspaces
              mountPath: /workspaces`
	workspaceVolume = `
        - name: workspaces
          persistentVolumeClaim:
            claimName: %q`
)

func (r Replicas) check(p *plan.Plan) error {
	const label = `[a-z0-9]([a-z0-9-]*[a-z0-9])?`
	claim := r.WorkspaceClaim
	switch {
	case r.Count < 1 || r.Count > math.MaxInt32:
		return fmt.Errorf("--replicas must be a number of pods from 1 on, not %d", r.Count)
	case claim != "" && (len(claim) > 253 || !regexp.MustCompile(`^`+label+`(\.`+label+`)*$`).MatchString(claim)):
		return fmt.Errorf("%q cannot be the name of a volume claim: use lower-case letters, digits, hyphens and dots", claim)
	case r.Count == 1:
		return nil
	case !r.SharedStore:
		return fmt.Errorf(`%d replicas cannot share the store %q: set plugins.slots.store to "postgres"`, r.Count, p.Config.Plugins.Slots.Store)
	case slices.ContainsFunc(p.Plugins, func(linked plan.Plugin) bool { return linked.ID == "whatsapp" }):
		return errors.New("WhatsApp's login is a file in the state folder of one gateway, which replicas do not share: run that channel in a gateway of its own")
	}
	return nil
}

// variables requires the gateway's secret of replicas, which have no lasting file in which an operator could find a made-up one.
func (r Replicas) variables(p *plan.Plan) (required, optional []string) {
	required, optional = variables(p)
	auth := p.Config.Gateway.Auth
	if r.Count == 1 || auth.Token != "" || auth.Mode == "trusted-proxy" || auth.Password != "" && auth.Mode != "token" {
		return required, optional
	}
	secret := "OPENCLAW_GATEWAY_TOKEN"
	if auth.Mode == "password" {
		secret = "OPENCLAW_GATEWAY_PASSWORD"
	}
	required = slices.Compact(slices.Sorted(slices.Values(append(required, secret))))
	return required, slices.DeleteFunc(optional, func(name string) bool { return name == secret })
}

// shape fills in the parts of the manifests that depend on the replicas.
func (r Replicas) shape(manifests string) string {
	mount, volume, note := "", "", sharedNote+privateWorkspacesNote
	if r.WorkspaceClaim != "" {
		mount, volume, note = workspaceMount, fmt.Sprintf(workspaceVolume, r.WorkspaceClaim), sharedNote
	}
	parts := []string{"{claim}", ownClaim, "{state}", ownState, "{rollout}", oneAtATime, "{spread}", "", "{budget}", "", "{linger}", ""}
	if r.Count > 1 {
		parts = []string{
			"{claim}", note, "{state}", "emptyDir: {}", "{rollout}", fmt.Sprintf(rolling, r.Count), "{spread}", spread, "{budget}", budget,
			"{linger}", fmt.Sprintf(linger, lingerSeconds), "{stop}", strconv.Itoa(stopSeconds + lingerSeconds),
		}
	}
	return strings.NewReplacer(append(parts, "{sharedMount}", mount, "{sharedVolume}", volume)...).Replace(manifests)
}
