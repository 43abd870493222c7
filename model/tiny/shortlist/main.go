// Shortlist writes the tokens that tiny's commands need besides those that they
// copy from a request. MODEL is any GGUF file with tiny's vocabulary.
//
//	go run ./model/tiny/shortlist MODEL model/tiny/shortlist.json
package main

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"
	"unicode"

	"saysh/internal/jsonl"
	"saysh/llama"
	"saysh/model"
	"saysh/model/local"
	"saysh/model/train"
)

// rows is enough to reach every entry of the grammar several times.
const rows = 100_000

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: shortlist MODEL OUTPUT")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(modelPath, output string) error {
	header, err := llama.LoadVocabulary(modelPath)
	if err != nil {
		return err
	}
	defer header.Close()
	grammar, err := train.Load()
	if err != nil {
		return err
	}
	dataset, err := grammar.Generate(context.Background(), train.Options{Count: rows, Seed: 1})
	if err != nil {
		return err
	}
	tokens := signs(header.Vocabulary)
	for _, row := range dataset.Train {
		own, err := uncopied(header.Vocabulary, row)
		if err != nil {
			return err
		}
		tokens = append(tokens, own...)
	}
	slices.Sort(tokens)
	return os.WriteFile(output, []byte(jsonl.Line(slices.Compact(tokens))+"\n"), 0o644)
}

// signs returns the tokens that are no part of a word, as quoting can join a
// request's signs in new ways, and the single bytes, which can spell anything.
func signs(vocabulary *llama.Vocabulary) (tokens []llama.Token) {
	for token := range llama.Token(vocabulary.Size()) {
		piece := vocabulary.Piece(token)
		if len(piece) <= 1 || !strings.ContainsFunc(piece, unicode.IsLetter) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// uncopied returns the tokens of a row's command that are not in its request.
func uncopied(vocabulary *llama.Vocabulary, row train.Row) ([]llama.Token, error) {
	query := model.Query{Request: row.Request}
	if row.Earlier != nil {
		query.Earlier = []model.Turn{model.Turn(*row.Earlier)}
	}
	copies, err := local.Copies(vocabulary, query)
	if err != nil {
		return nil, err
	}
	tokens, err := vocabulary.Tokenize(row.Command)
	return slices.DeleteFunc(tokens, func(t llama.Token) bool { return slices.Contains(copies, t) }), err
}
