package train

import (
	"encoding/json"
	"strings"

	"saysh/internal/files"
)

// ReadRequests returns the "request" of each line of a JSON Lines file.
func ReadRequests(path string) ([]string, error) {
	text, err := files.ReadText(path, 256<<20)
	if err != nil {
		return nil, err
	}
	var requests []string
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var task struct{ Request string }
		if json.Unmarshal([]byte(line), &task) != nil || task.Request == "" {
			return nil, position{path, i + 1}.errorf("not a JSON object with a %q", "request")
		}
		requests = append(requests, task.Request)
	}
	return requests, nil
}

// normalize drops what does not make a request another one.
func normalize(request string) string {
	request = strings.Map(func(r rune) rune {
		if strings.ContainsRune("'\"`‘’“”,", r) {
			return -1
		}
		return r
	}, strings.ToLower(request))
	return strings.TrimRight(strings.Join(strings.Fields(request), " "), ".?! ")
}
