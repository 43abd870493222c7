package main

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"saysh/model/local/draft/predict"
	"saysh/model/train"
)

func TestLearnsWordsAndCopyingAlikeEachTime(t *testing.T) {
	var rows []train.Row
	for i := range 500 {
		name := fmt.Sprintf("%c%c.dat", 'a'+i%26, 'a'+i/26)
		rows = append(rows,
			train.Row{Exchange: train.Exchange{Request: "polish " + name, Command: "buff " + name}},
			train.Row{Exchange: train.Exchange{Request: "flatten " + name, Command: "iron " + name}})
	}
	table := learn(rows, rand.New(rand.NewPCG(1, 1)))
	if learn(rows, rand.New(rand.NewPCG(1, 1))) != table {
		t.Error("the same rows gave two tables")
	}

	predictor, state := predict.New(table), predict.Start("flatten unseen.xyz")
	for _, want := range []string{"iron", " unseen", ".xyz", predict.End} {
		guesses := predictor.Next(&state, "", 0.01)
		if len(guesses) == 0 || guesses[0].Piece != want {
			t.Fatalf("guessed %+v, want %q first", guesses, want)
		}
		state = state.Then(want)
	}
}
