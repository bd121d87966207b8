package cron

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestNext(t *testing.T) {
	berlin, _ := time.LoadLocation("Europe/Berlin")
	for _, c := range []struct {
		schedule    Schedule
		after, want string
	}{
		{Schedule{Kind: "cron", Expr: "0 9 * * *"}, "2027-01-01T08:00:00Z", "2027-01-02T08:00:00Z"},
		{Schedule{Kind: "cron", Expr: "0 9 * * 7", TZ: "UTC"}, "2027-01-01T00:00:00Z", "2027-01-03T09:00:00Z"},
		{Schedule{Kind: "cron", Expr: "0 9 * * 6-7", TZ: "UTC"}, "2027-01-02T09:00:00Z", "2027-01-03T09:00:00Z"},
		{Schedule{Kind: "cron", Expr: "*/20 * * * * *"}, "2027-01-01T00:00:05Z", "2027-01-01T00:00:20Z"},
		{Schedule{Kind: "cron", Expr: "0,30 2 * * *"}, "2027-03-27T12:00:00Z", "2027-03-28T01:00:00Z"},
		{Schedule{Kind: "cron", Expr: "0,30 2 * * *"}, "2027-03-28T01:00:00Z", "2027-03-29T00:00:00Z"},
		{Schedule{Kind: "cron", Expr: "30 2 * * *"}, "2027-10-31T01:10:00Z", "2027-11-01T01:30:00Z"},
		{Schedule{Kind: "cron", Expr: "@daily", TZ: "America/Santiago"}, "2027-09-04T12:00:00Z", "2027-09-05T04:00:00Z"},
		{Schedule{Kind: "cron", Expr: "0 0 30 2 *"}, "2027-01-01T00:00:00Z", "0001-01-01T00:00:00Z"},
		{Schedule{Kind: "at", At: "2027-06-01 09:00"}, "2027-01-01T00:00:00Z", "2027-06-01T07:00:00Z"},
		{Schedule{Kind: "every", EveryMs: 3_600_000, AnchorMs: 900_000}, "2027-01-01T00:15:00Z", "2027-01-01T01:15:00Z"},
		{Schedule{Kind: "every", EveryMs: 10}, "2027-01-01T00:00:00Z", "at least 1s"},
		{Schedule{Kind: "cron", Expr: "TZ=UTC"}, "2027-01-01T00:00:00Z", "time zone separately"},
		{Schedule{Kind: "cron", Expr: "0 0 L * *"}, "2027-01-01T00:00:00Z", "L, W and # are not supported"},
		{Schedule{Kind: "cron", Expr: "0 0 * * 5#2"}, "2027-01-01T00:00:00Z", "L, W and # are not supported"},
		{Schedule{Kind: "cron", Expr: "61 0 * * *"}, "2027-01-01T00:00:00Z", "above maximum (59)"},
	} {
		after, _ := time.Parse(time.RFC3339, c.after)
		next, err := c.schedule.Next(after, berlin)
		got := next.UTC().Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v after %s: got %s, want %s", c.schedule, c.after, got, c.want)
		}
	}
}
