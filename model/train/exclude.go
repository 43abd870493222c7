package train

import (
	"errors"
	"strings"

	"saysh/internal/files"
	"saysh/internal/jsonl"
)

// ReadRequests returns the "request" of each line of a JSON Lines file.
func ReadRequests(path string) ([]string, error) {
	text, err := files.ReadText(path, 256<<20)
	if err != nil {
		return nil, err
	}
	var requests []string
	err = jsonl.Each(path, text, func(task struct{ Request string }) error {
		if task.Request == "" {
			return errors.New(`there is no "request"`)
		}
		requests = append(requests, task.Request)
		return nil
	})
	return requests, err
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
