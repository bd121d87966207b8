package engine

import (
	"encoding/json"
	"errors"
	"fmt"

	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"
)

// intlServer answers a request for a formatter's method. It keeps the last formatter, since calls come in runs.
const intlServer = `
let lastKey, formatter;
function serve(request) {
	const { kind, locales, options, method, args } = JSON.parse(request);
	const values = args.map(([type, text]) => type === "bigint" ? BigInt(text) : type === "number" ? Number(text) : text);
	if (kind === "Intl") return JSON.stringify(Intl[method](locales));
	if (kind === "Date") return JSON.stringify(new Date(values[0])[method](locales, options));
	const key = JSON.stringify([kind, locales, options]);
	if (key !== lastKey) {
		formatter = new Intl[kind](locales, options);
		lastKey = key;
	}
	return JSON.stringify(formatter[method](...values));
}`

// intlRealm formats dates and numbers. The library for that works only in a VM of its own wrapper, so one is started
// beside the plugin's when it is first needed. No code of the plugin runs in it.
type intlRealm struct{ vm *quickjs.VM }

func (i *intlRealm) call(request string) (json.RawMessage, error) {
	if i.vm == nil {
		if err := i.open(); err != nil {
			i.close()
			return nil, fmt.Errorf("starting Intl: %w", err)
		}
	}
	answer, err := i.vm.Call("serve", request)
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok {
		return nil, &Error{Name: thrown.Name, Message: thrown.Message}
	}
	text, _ := answer.(string)
	return json.RawMessage(text), err
}

func (i *intlRealm) open() (err error) {
	if i.vm, err = quickjs.NewVM(); err != nil {
		return err
	}
	if err = intl.Register(i.vm); err != nil {
		return err
	}
	_, err = i.vm.Eval(intlServer, quickjs.EvalGlobal)
	return err
}

func (i *intlRealm) close() {
	if i.vm != nil {
		i.vm.Close()
		i.vm = nil
	}
}
