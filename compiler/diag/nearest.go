package diag

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Nearest returns the known name that name is most likely a slip for. Case is
// ignored, and a tie goes to the name that sorts first.
func Nearest(name string, known []string) (string, bool) {
	typed := []rune(strings.ToLower(name))
	best, bestDistance := "", max(1, len(typed)/3)+1
	for _, candidate := range known {
		gap := utf8.RuneCountInString(candidate) - len(typed)
		if candidate == name || max(gap, -gap) > bestDistance {
			continue
		}
		distance := editDistance(typed, []rune(strings.ToLower(candidate)), bestDistance)
		if distance < bestDistance || distance == bestDistance && best != "" && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// editDistance counts a swap of neighbours as one edit, because it is the commonest slip.
// A distance beyond limit may come out as any number beyond it.
func editDistance(a, b []rune, limit int) int {
	var room [96]int
	width := len(b) + 1
	cells := slices.Grow(room[:0], 3*width)[:3*width]
	beforeLast, last, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range last {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := last[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, last[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], beforeLast[j-2]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
		beforeLast, last, row = last, row, beforeLast
	}
	return last[len(b)]
}
