package local

import (
	"flag"
	"math"
	"slices"
	"testing"

	"saysh/internal/testmodel"
	"saysh/model"
	"saysh/model/train"
)

var moreRequests = flag.String("requests", "", "a JSON Lines `file` of further requests to try the shortlist on")

func TestShortlistChangesNoAnswer(t *testing.T) {
	short, whole := openTiny(t), openTiny(t)
	if whole.shortlist = nil; short.shortlist == nil {
		t.Fatal("tiny has no shortlist")
	}
	requests := append(testmodel.Requests(), "delete 会议记录.txt", "pack the Überweisungen folder", "count the lines of καλημέρα.md")
	if *moreRequests != "" {
		more, err := train.ReadRequests(*moreRequests)
		if err != nil {
			t.Fatal(err)
		}
		requests = append(requests, more...)
	}
	for _, request := range requests {
		query := model.Query{Request: request}
		got, want := translate(t, short, query).Replies[0], translate(t, whole, query).Replies[0]
		if got.Text != want.Text {
			t.Errorf("%s: got %q, want %q", request, got.Text, want.Text)
		} else if math.Abs(got.Probability-want.Probability) > 0.1 {
			t.Logf("%s: the probability is %.2f in place of %.2f", request, got.Probability, want.Probability)
		}
	}
	t.Logf("compared %d requests", len(requests))
}

func TestEveryWordOfARequestCanBeCopied(t *testing.T) {
	m := openTiny(t)
	for _, name := range []string{"photosynthesis", "Überweisungen", "отчёт", "会议记录", "रिपोर्ट", "🙂"} {
		for _, request := range []string{"delete " + name, "delete '" + name + "'", "delete old/" + name + ".txt"} {
			shortlist, _ := m.shortlistFor(model.Query{Request: request})
			needed, err := m.weights.Tokenize("rm " + name + " '" + name + "' ./" + name + ".txt")
			for _, token := range needed {
				if !slices.Contains(shortlist, token) {
					t.Errorf("%s: %q cannot win", request, m.weights.Piece(token))
				}
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}
