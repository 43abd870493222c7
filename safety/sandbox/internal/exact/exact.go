// Package exact carries file names and commands through JSON, which would
// otherwise replace each byte that is not UTF-8.
package exact

import (
	"encoding/json"
	"strconv"
)

// A String is encoded as a Go string literal.
type String string

// MarshalText quotes s.
func (s String) MarshalText() ([]byte, error) { return strconv.AppendQuote(nil, string(s)), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *String) UnmarshalText(quoted []byte) error {
	text, err := strconv.Unquote(string(quoted))
	*s = String(text)
	return err
}

// Strings are encoded as a list of String.
type Strings []string

// MarshalJSON quotes each string.
func (s Strings) MarshalJSON() ([]byte, error) { return json.Marshal(convert[String](s)) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Strings) UnmarshalJSON(data []byte) error {
	var list []String
	err := json.Unmarshal(data, &list)
	*s = convert[string](list)
	return err
}

func convert[To, From ~string](from []From) []To {
	to := make([]To, len(from))
	for i, s := range from {
		to[i] = To(s)
	}
	return to
}
