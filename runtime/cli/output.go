package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"
)

// query returns a command that calls one method, and prints its result as JSON under --json, or else with show.
func query[Result, Params any](a *app, use, short, method string, params func(args []string) (Params, error), show func(Result) error) *cobra.Command {
	result := new(Result)
	return a.queryCommand(use, short, method, func(args []string) (any, error) { return params(args) }, result, func() error { return show(*result) })
}

// queryCommand is not generic, since every command would add a copy of it to the binary.
func (a *app) queryCommand(use, short, method string, params func(args []string) (any, error), result any, show func() error) *cobra.Command {
	var asJSON bool
	required, optional := 0, strings.Count(use, "[")
	if words := strings.Fields(use); len(words) > 1 {
		required = len(words) - 1 - optional
	}
	command := &cobra.Command{Use: use, Short: short, Args: cobra.RangeArgs(required, required+optional)}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.RunE = func(command *cobra.Command, args []string) error {
		given, err := params(append(args, make([]string, optional)...))
		if err != nil {
			return err
		}
		if err := a.call(command.Context(), method, given, result); err != nil {
			return err
		}
		if asJSON {
			return printJSON(a, result)
		}
		return show()
	}
	return command
}

func printJSON(a *app, value any) error {
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// say returns a show function that prints one fixed line.
func say[Result any](a *app, line string) func(Result) error {
	return func(Result) error { return a.println(line) }
}

func (a *app) println(text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.Stdout, printable(text))
	return err
}

// printable keeps text from models and strangers from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '\ufffd'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// table prints a row for each item, or a word that there are none.
func table[T any](a *app, heading string, items []T, row func(T) []string) error {
	if len(items) == 0 {
		return a.println("None.")
	}
	w := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.ReplaceAll(heading, " ", "\t"))
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	return w.Flush()
}

func excerpt(text string) string {
	const length = 60
	if short := fmt.Sprintf("%.*s", length, text); short != text {
		return short + "…"
	}
	return text
}

func clock(ms int64) string {
	if ms == 0 {
		return "-"
	}
	return time.UnixMilli(ms).Format("2006-01-02 15:04:05 MST")
}

// group returns a command that only holds others.
func group(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(children...)
	return command
}
