package plan

import (
	"regexp"
	"strings"
)

// ParseRedaction reads an entry of logging.redactPatterns: /pattern/flags, or a bare pattern, which ignores case.
func ParseRedaction(entry string) (*regexp.Regexp, error) {
	last := strings.LastIndexByte(entry, '/')
	if !strings.HasPrefix(entry, "/") || last < 2 || strings.Trim(entry[last+1:], "gimsuy") != "" {
		return regexp.Compile("(?i)" + entry)
	}
	pattern := entry[1:last]
	for _, flag := range "ims" {
		if strings.ContainsRune(entry[last+1:], flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return regexp.Compile(pattern)
}
