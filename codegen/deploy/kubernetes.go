package deploy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

const manifests = `# Create the secret first, from NAME=value lines:
#   kubectl create secret generic {name} --from-env-file=FILE
#   Required: {required}
#   Optional: {optional}
{notes}{claim}apiVersion: apps/v1
kind: Deployment
metadata:
  name: "{name}"
spec:
{rollout}
  selector:
    matchLabels:
      app.kubernetes.io/name: "{name}"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: "{name}"
    spec:
      automountServiceAccountToken: false
      # Those variables could pass for the gateway's own, such as OPENCLAW_GATEWAY_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {stop}{spread}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: {seccomp}
      containers:
        - name: gateway
          image: {image}
          args: [gateway, --bind, lan{flags}]
          ports:
            - name: http
              containerPort: {port}
          env:
            - name: OPENCLAW_STATE_DIR
              value: /state
            - name: HOME
              value: /state{secrets}
          startupProbe:
            httpGet: {path: /startupz, port: http, scheme: {scheme}}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {scheme}}
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {scheme}}{linger}
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /state
            - name: tmp
              mountPath: /tmp{sharedMount}
      volumes:
        - name: state
          {state}
        - name: tmp
          emptyDir: {}{sharedVolume}
---
apiVersion: v1
kind: Service
metadata:
  name: "{name}"
spec:
  selector:
    app.kubernetes.io/name: "{name}"
  ports:
    - name: http
      port: {port}
      targetPort: http
{budget}`

const secretVariable = `
            - name: %[1]q
              valueFrom:
                secretKeyRef: {name: %[2]q, key: %[1]q, optional: %[3]t}`

const sandboxNote = `# The gateway's own sandbox needs a pod with no seccomp profile, which the Pod Security levels baseline and restricted refuse.
`

// listenerNotes tells of the channels that take webhooks on a port of their own.
func listenerNotes(p *plan.Plan) (notes string) {
	for _, linked := range p.Plugins {
		switch linked.ID {
		case "msteams":
			notes += "# Add the port of Teams' webhook to the service: channels.msteams.webhook.port, or else 3978.\n"
		case "nextcloud-talk":
			notes += "# Add the port of Talk's webhook to the service: channels.nextcloud-talk.webhookPort, or else 8788.\n"
		case "telegram":
			if bytes.Contains(p.Config.Channels[linked.ID], []byte(`"webhookUrl":`)) {
				notes += "# Add the port of Telegram's webhook to the service: webhookPort, or else 8787. Its webhookHost must be 0.0.0.0.\n"
			}
		}
	}
	return notes
}

// Kubernetes returns a deployment, a service and what they need for the gateway's image, which defaults to the name that a build gives it.
func Kubernetes(p *plan.Plan, name, image string, replicas Replicas) (string, error) {
	if err := cmp.Or(checkName(name), checkLinux(p), replicas.check(p)); err != nil {
		return "", err
	}
	gateway := p.Config.Gateway
	if gateway.Auth.Mode == "none" {
		return "", errors.New(`a pod must listen beyond loopback, which gateway.auth.mode "none" forbids`)
	}
	required, optional := replicas.variables(p)
	var secrets strings.Builder
	for i, variable := range slices.Concat(required, optional) {
		fmt.Fprintf(&secrets, secretVariable, variable, name, i >= len(required))
	}
	flags, scheme, seccomp, notes := "", "HTTP", "RuntimeDefault", listenerNotes(p)
	if replicas.WorkspaceClaim != "" {
		flags = ", --workspace-root, /workspaces"
	} else if workspacesOutsideState(p) {
		flags = ", --workspace-root, /state/workspaces"
	}
	if gateway.TLS.Enabled {
		scheme = "HTTPS"
	}
	if sandboxed(p) {
		seccomp = "Unconfined"
		notes += sandboxNote
	}
	return strings.NewReplacer(
		"{name}", name, "{image}", strconv.QuoteToASCII(cmp.Or(image, "localhost/gateway:latest")), "{flags}", flags, "{port}", strconv.Itoa(gateway.Port),
		"{required}", listed(required), "{optional}", listed(optional), "{secrets}", secrets.String(),
		"{stop}", strconv.Itoa(stopSeconds), "{scheme}", scheme, "{seccomp}", seccomp, "{notes}", notes,
	).Replace(replicas.shape(manifests)), nil
}
