package cron

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

const shortestInterval = time.Second

// Schedule says when a job runs.
type Schedule struct {
	Kind string `json:"kind" enum:"at,every,cron"`
	At   string `json:"at,omitempty" description:"For at: an ISO 8601 time."`
	// AnchorMs is a time at which an interval starts.
	EveryMs  int64  `json:"everyMs,omitempty" description:"For every: the interval."`
	AnchorMs int64  `json:"anchorMs,omitempty"`
	Expr     string `json:"expr,omitempty" description:"For cron: five fields, or six with seconds first."`
	TZ       string `json:"tz,omitempty" description:"An IANA time zone. Defaults to the user's."`
}

// Next returns the first slot after a time, or zero when there is none. A schedule that names no zone uses user.
func (s Schedule) Next(after time.Time, user *time.Location) (time.Time, error) {
	zone, err := plan.ParseTimezone(s.TZ, user)
	if err != nil {
		return time.Time{}, err
	}
	switch s.Kind {
	case "at":
		at, err := parseTime(s.At, zone)
		if !at.After(after) {
			at = time.Time{}
		}
		return at, err
	case "every":
		if s.EveryMs < shortestInterval.Milliseconds() {
			return time.Time{}, fmt.Errorf("the interval must be at least %s", shortestInterval)
		}
		if after.UnixMilli() < s.AnchorMs {
			return time.UnixMilli(s.AnchorMs), nil
		}
		return time.UnixMilli(s.AnchorMs + ((after.UnixMilli()-s.AnchorMs)/s.EveryMs+1)*s.EveryMs), nil
	case "cron":
		spec, err := parseExpression(s.Expr)
		if err != nil {
			return time.Time{}, fmt.Errorf("%q is not a cron expression: %w", s.Expr, err)
		}
		return nextSlot(*spec, after, zone), nil
	}
	return time.Time{}, fmt.Errorf("the schedule's kind must be at, every or cron, not %q", s.Kind)
}

func parseTime(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, strings.Replace(strings.TrimSpace(text), " ", "T", 1), zone); err == nil {
			return at.Truncate(time.Millisecond), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2027-03-01T09:00:00Z", text)
}

func parseExpression(expression string) (*robfig.SpecSchedule, error) {
	fields := strings.Fields(expression)
	if len(fields) == 0 || strings.Contains(expression, "=") || fields[0] == "@every" {
		return nil, errors.New("write five or six fields, and give the time zone separately")
	}
	if last := len(fields) - 1; last >= 4 {
		fields[last] = sundayAsZero(fields[last])
	}
	parser := robfig.NewParser(robfig.SecondOptional | robfig.Minute | robfig.Hour | robfig.Dom | robfig.Month | robfig.Dow | robfig.Descriptor)
	parsed, err := parser.Parse(strings.Join(fields, " "))
	if err != nil && strings.Contains(err.Error(), "strconv.") { // the library does not wrap it
		err = errors.New("a field takes numbers, names of months and days, and * , - /; L, W and # are not supported")
	}
	spec, _ := parsed.(*robfig.SpecSchedule)
	return spec, err
}

// sundayAsZero rewrites the day 7, which other crons accept and the library does not.
func sundayAsZero(days string) string {
	parts := strings.Split(days, ",")
	for i, part := range parts {
		if from, toSunday := strings.CutSuffix(part, "-7"); part == "7" || part == "7-7" {
			parts[i] = "0"
		} else if toSunday {
			parts[i] = from + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

// nextSlot follows the classic cron across daylight-saving changes. A job for
// every hour goes by elapsed time. Any other goes by the wall clock: a time
// that occurs twice fires at the first, and one that is skipped fires as the gap ends.
func nextSlot(spec robfig.SpecSchedule, after time.Time, zone *time.Location) time.Time {
	const everyHour = 1<<24 - 1
	if spec.Hour&everyHour == everyHour {
		spec.Location = zone
		return spec.Next(after)
	}
	spec.Location = time.UTC
	for wall := spec.Next(wallClock(after, zone)); !wall.IsZero(); wall = spec.Next(wall) {
		if slot := firstInstant(wall, zone); slot.After(after) {
			return slot
		}
	}
	return time.Time{}
}

// wallClock returns what a clock in the zone shows, as a time in UTC.
func wallClock(instant time.Time, zone *time.Location) time.Time {
	_, offset := instant.In(zone).Zone()
	return instant.UTC().Add(time.Duration(offset) * time.Second)
}

// firstInstant returns the first moment at which a clock in the zone shows wall, or has passed it.
func firstInstant(wall time.Time, zone *time.Location) time.Time {
	var candidates []time.Time
	for _, nearby := range []time.Time{wall.AddDate(0, 0, -1), wall.AddDate(0, 0, 1)} {
		_, offset := nearby.In(zone).Zone()
		candidates = append(candidates, wall.Add(-time.Duration(offset)*time.Second))
	}
	slices.SortFunc(candidates, time.Time.Compare)
	for _, candidate := range candidates {
		if wallClock(candidate, zone).Equal(wall) {
			return candidate
		}
	}
	gapEnd, _ := candidates[1].In(zone).ZoneBounds()
	return gapEnd
}
