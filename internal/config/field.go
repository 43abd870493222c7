package config

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A field ties a key to its place in Settings and to the values it takes.
type field struct {
	key   string
	wants string
	value func() any
	parse func(string) bool

	isAddress bool
}

func newField[T any](key, wants string, place *T, parse func(string) (T, bool)) field {
	return field{key: key, wants: wants, value: func() any { return *place }, parse: func(typed string) bool {
		value, ok := parse(typed)
		if ok {
			*place = value
		}
		return ok
	}}
}

func text(key string, place *string) field {
	return newField(key, "text", place, func(typed string) (string, bool) { return typed, true })
}

func choice(key string, place *string, choices ...string) field {
	return newField(key, "one of "+strings.Join(choices, ", "), place, func(typed string) (string, bool) {
		typed = strings.ToLower(typed)
		return typed, slices.Contains(choices, typed)
	})
}

func address(key string, place *string) field {
	f := newField(key, "an http or https address", place, func(typed string) (string, bool) {
		u, err := url.Parse(typed)
		return typed, typed == "" || err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
	})
	f.isAddress = true
	return f
}

// WithoutSecrets masks an address's credentials and query.
func WithoutSecrets(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.RawQuery != "" {
		u.RawQuery = "xxxxx"
	}
	if u.User != nil {
		u.User = url.User("xxxxx")
	}
	return u.String()
}

func whole(key string, place *int, most int) field {
	return newField(key, fmt.Sprintf("a whole number from 0 to %d", most), place, func(typed string) (int, bool) {
		n, err := strconv.Atoi(typed)
		return n, err == nil && n >= 0 && n <= most
	})
}

func number(key string, place *float64, most float64) field {
	return newField(key, fmt.Sprintf("a number from 0 to %g", most), place, func(typed string) (float64, bool) {
		n, err := strconv.ParseFloat(typed, 64)
		return n, err == nil && n >= 0 && n <= most
	})
}

func boolean(key string, place *bool) field {
	return newField(key, "true or false", place, func(typed string) (bool, bool) {
		on, err := strconv.ParseBool(typed)
		return on, err == nil
	})
}
