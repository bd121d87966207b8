package examples

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
)

func TestAModelThatStallsOrSendsGarbage(t *testing.T) {
	t.Parallel()
	endless := func(delta string) func(modelWriter) {
		return func(w modelWriter) {
			for number := 0; w.delta(strings.ReplaceAll(delta, "NUMBER", fmt.Sprint(number))) == nil; {
				number++
			}
		}
	}
	filler := strings.Repeat("word ", 10_000)
	faults := map[string]struct {
		act    func(modelWriter)
		status int
		says   string
	}{
		"#no-headers": {func(w modelWriter) { <-w.ctx.Done() }, 502, "sent nothing for 1s"},
		"#mid-stream": {func(w modelWriter) { _ = w.delta(`{"content":"half"}`); <-w.ctx.Done() }, 502, "sent nothing for 1s"},
		"#cut-off":    {func(w modelWriter) { _ = w.delta(`{"content":"half"}`) }, 502, "broke off its answer"},
		"#bad-json":   {func(w modelWriter) { _ = w.delta(`{"content":}`) }, 502, "cannot be read"},
		"#wrong-type": {func(w modelWriter) { _ = w.delta(`{"tool_calls":7}`) }, 502, "cannot be read"},
		"#binary":     {func(w modelWriter) { fmt.Fprint(w, "\x00\xff\x1b\xfe\x01") }, 502, "failed: � �"},
		"#web-page":   {func(w modelWriter) { fmt.Fprint(w, "<html>") }, 502, "answered with a web page"},
		"#text":       {endless(`{"content":"` + filler + `"}`), 502, "does not end its reply"},
		"#thinking":   {endless(`{"reasoning_content":"` + filler + `"}`), 502, "does not end its reply"},
		"#arguments":  {endless(`{"tool_calls":[{"index":0,"function":{"name":"sessions_send","arguments":"` + filler + `"}}]}`), 502, "does not end its reply"},
		"#calls":      {endless(`{"tool_calls":[{"index":NUMBER,"id":"cNUMBER","function":{"name":"x"}}]}`), 502, "does not end its reply"},
		"#bad-call":   {func(w modelWriter) { w.call("sessions_send", `{"message":`) }, 200, "told: "},
		"#no-tool":    {func(w modelWriter) { w.call("no such\ntool", `{}`) }, 200, "told: "},
	}
	r := newRig(t, func(w modelWriter, last struct{ Role, Content string }) {
		// A conversation whose last turn failed ends in two messages of the user, which may be sent as one.
		if fault, found := faults[tagOf(last.Content)]; last.Role == "tool" {
			w.say("told: " + last.Content)
		} else if found && !strings.Contains(last.Content, "#again") {
			fault.act(w)
		} else {
			w.say("#recovered")
		}
	}).run()
	var asking sync.WaitGroup
	for tag, fault := range faults {
		asking.Go(func() {
			session := tag[1:]
			if strings.HasPrefix(fault.says, "sent nothing") {
				session = "agent:hasty:" + session
			}
			wantAnswer(t, tag, r.ask(session, tag), fault.status, fault.says)
			wantAnswer(t, "after "+tag, r.ask(session, "#again"), http.StatusOK, "#recovered")
		})
	}
	asking.Wait()
	want(t, "the failed turn's input is kept", strings.Join(r.history("text", "user"), " "), "#text #again")
	metrics := r.metrics()
	want(t, "failed runs", metrics[`openclaw_run_completed_total{channel="webchat",model="large",outcome="error",provider="local",trigger="user"}`], 9)
	want(t, "tokens", metrics[`openclaw_model_tokens_total{agent="main",channel="webchat",model="large",provider="local",token_type="output"}`], 3*15)
}

func TestClientsThatDoNotRead(t *testing.T) {
	t.Parallel()
	// JSON makes six bytes of each, which is more than the system's buffers take.
	long := strings.Repeat("<", 1_200_000)
	r := newRig(t, func(w modelWriter, last struct{ Role, Content string }) {
		if tagOf(last.Content) == "#long" {
			w.say(long)
		} else {
			echoTag(w, last)
		}
	}).run()
	_, err := r.connect()
	check(t, err)
	const streams = 2
	for number := range streams {
		stream, err := net.Dial("tcp", strings.TrimPrefix(*r.address.Load(), "http://"))
		check(t, err)
		defer stream.Close()
		const body = `{"stream":true,"messages":[{"role":"user","content":"#long"}]}`
		fmt.Fprintf(stream, "POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nX-Openclaw-Session-Key: s%d\r\nContent-Length: %d\r\n\r\n%s",
			token, number, len(body), body)
	}
	eventually(t, "the runs to end", func() bool {
		return r.metrics()[`openclaw_message_processed_total{channel="webchat",outcome="completed",reason="none"}`] == streams
	})
	wantAnswer(t, "another client", r.ask("other", "#hello"), http.StatusOK, "#hello")
	eventually(t, "the socket to be dropped", func() bool { return strings.Contains(r.log.String(), "a client was dropped") })
}

func TestPastTheLimitOfASession(t *testing.T) {
	t.Parallel()
	const limit, senders, session = 1000, 10, "agent:main:helpdesk:direct:ann"
	r := newRig(t, func(w modelWriter, last struct{ Role, Content string }) {
		if tagOf(last.Content) != "#elsewhere" {
			<-w.ctx.Done()
		}
		echoTag(w, last)
	}).run()
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for number := range limit / senders {
				wantAnswer(t, "within the limit", r.call("chat.send", chatParams(session, fmt.Sprintf("#%d-%d", sender, number))), http.StatusOK)
			}
		})
	}
	sending.Wait()
	named := []string{"X-Openclaw-Session-Key", session}
	for name, refused := range map[string]answer{
		"chat.send":        r.call("chat.send", chatParams(session, "#more")),
		"agent":            r.call("agent", chatParams(session, "#more")),
		"chat completions": r.ask(session, "#more"),
		"a stream":         r.send("/v1/chat/completions", `{"stream":true,"messages":[{"role":"user","content":"#more"}]}`, named...),
		"responses":        r.send("/v1/responses", `{"input":"#more"}`, named...),
		"a webhook":        r.webhook(session, "#more"),
		"a channel":        r.write("ann", "#more"),
	} {
		wantAnswer(t, name, refused, http.StatusTooManyRequests)
		want(t, name+": X-Should-Retry", refused.header.Get("X-Should-Retry"), "")
	}
	socket, err := r.connect()
	check(t, err)
	check(t, requestOn(t.Context(), socket, "chat.send", chatParams(session, "#more")))
	response, err := responseOn(t.Context(), socket)
	check(t, err)
	wantIn(t, response, `"code":"UNAVAILABLE"`, `"retryable":true,"retryAfterMs":5000`)

	wantAnswer(t, "a repeat", r.call("chat.send", chatParams(session, "#0-0")), http.StatusOK)
	wantAnswer(t, "another session", r.ask("other", "#elsewhere"), http.StatusOK)
	r.kill()
	r.run()
	eventually(t, "the session's run", func() bool { return r.metrics()[`openclaw_liveness_sessions{state="active"}`] == 1 })
	want(t, "inputs after a kill", r.metrics()[`openclaw_queue_lane_size{lane="main"}`], limit)
	wantAnswer(t, "after the kill", r.write("ann", "#more"), http.StatusTooManyRequests)
}
