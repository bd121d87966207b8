package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/codegen/deploy"
	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/plugins"
)

func (a *app) deployCommand() *cobra.Command {
	return group(&cobra.Command{Use: "deploy", Short: "Print the files that run the gateway as a service"},
		a.deployTarget("systemd", "Print a hardened unit", "binary", "the gateway's `path` on the target (default /usr/local/bin/<name>)",
			func(result *compiler.Result, name, binary string) (string, error) {
				return deploy.Systemd(result.Plan, name, binary)
			}),
		a.deployKubernetes(),
	)
}

func (a *app) deployKubernetes() *cobra.Command {
	var replicas deploy.Replicas
	command := a.deployTarget("kubernetes", "Print manifests with probes, a volume and secret references", "image", "the image's `reference` (default localhost/gateway:latest)",
		func(result *compiler.Result, name, image string) (string, error) {
			replicas.SharedStore = result.Plugins.Holder(plugins.StoreSlot).Manifest.SharedStore
			return deploy.Kubernetes(result.Plan, name, image, replicas)
		})
	command.Flags().IntVar(&replicas.Count, "replicas", 1, "the `number` of pods; more than one needs a store that they can share")
	command.Flags().StringVar(&replicas.WorkspaceClaim, "workspace-claim", "", "keep the workspaces on this existing ReadWriteMany volume `claim`")
	return command
}

// deployTarget has one flag of its own, which says where the gateway is.
func (a *app) deployTarget(use, short, flag, usage string, write func(result *compiler.Result, name, where string) (string, error)) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	flags := addProjectFlags(command)
	name := command.Flags().String("name", "openclaw", "the service's `name`")
	where := command.Flags().String(flag, "", usage)
	command.RunE = func(*cobra.Command, []string) error {
		result, err := a.compile(flags)
		if err != nil {
			return err
		}
		if !result.OK() {
			a.printErrors(result)
			return errReported
		}
		text, err := write(result, *name, *where)
		if err == nil {
			_, err = io.WriteString(a.stdout, text)
		}
		return err
	}
	return command
}
