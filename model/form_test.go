package model

import "testing"

func TestASchemaKeepsTheOrderOfItsFields(t *testing.T) {
	got := string(Form{{Name: "z", Choices: []string{"x", "y"}}, {Name: "a"}}.Schema())
	want := `{"type":"object","properties":{"z":{"type":"string","enum":["x","y"]},"a":{"type":"string"}},"required":["z","a"],"additionalProperties":false}`
	if got != want {
		t.Errorf("got %s", got)
	}
}
