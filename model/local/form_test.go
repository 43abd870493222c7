package local

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"saysh/model"
)

// The tuned model has never seen JSON, so nearly every token must be forced.
func TestAFormIsFilledInWhateverTheModelWouldSay(t *testing.T) {
	m := openChatting(t, t.TempDir())
	colours := []string{"red", "green"}
	for _, temperature := range []float64{0, 1} {
		reply, err := m.Chat(t.Context(), model.Conversation{
			Messages: []model.Message{{Role: model.User, Content: "list the files"}},
			Sampling: model.Sampling{MaxTokens: 48, Temperature: temperature},
			Form:     model.Form{{Name: "colour", Choices: colours}, {Name: "size", Choices: []string{"large"}}},
		}, func(string) {})
		var filled struct{ Colour, Size string }
		if err != nil || reply.CutOff || json.Unmarshal([]byte(reply.Text), &filled) != nil ||
			!slices.Contains(colours, filled.Colour) || filled.Size != "large" || !strings.HasPrefix(reply.Text, `{"colour":`) {
			t.Errorf("at temperature %v: %+v, %v", temperature, reply, err)
		}
	}
}
