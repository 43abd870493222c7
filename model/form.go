package model

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Form makes a reply one JSON object with exactly these fields, in this order.
type Form []Field

// A Field is a string in a Form. Its name and choices are plain words.
type Field struct {
	Name    string
	Choices []string // if any, the only values that it may have
}

// Schema returns the form as a JSON schema, for a server's structured output.
func (f Form) Schema() json.RawMessage {
	// Servers write the fields in the schema's order, which a map would lose.
	var names, properties []string
	for _, field := range f {
		enum := ""
		if len(field.Choices) > 0 {
			enum = `,"enum":["` + strings.Join(field.Choices, `","`) + `"]`
		}
		names = append(names, `"`+field.Name+`"`)
		properties = append(properties, fmt.Sprintf(`%q:{"type":"string"%s}`, field.Name, enum))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(names, ","))
}

// Grammar returns the form in llama.cpp's GBNF.
func (f Form) Grammar() string {
	var fields []string
	for _, field := range f {
		value := "character*"
		if len(field.Choices) > 0 {
			value = `("` + strings.Join(field.Choices, `" | "`) + `")`
		}
		fields = append(fields, fmt.Sprintf(`"\"%s\":" " "? "\"" %s "\""`, field.Name, value))
	}
	return `root ::= "{" ` + strings.Join(fields, ` "," " "? `) + ` "}"` + "\n" +
		`character ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})` + "\n"
}
