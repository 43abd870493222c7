package train

import (
	"errors"
	"strings"

	"saysh/safety"
)

// turnMark parts the halves of a follow-up.
const turnMark = "==>"

// An Exchange is a request and its answer.
type Exchange struct {
	Request string `json:"request"`
	Command string `json:"cmd"`
}

// A Row is one example of a dataset.
type Row struct {
	Exchange
	Sudo bool        `json:"sudo"`
	Risk safety.Risk `json:"risk"`
	// Earlier is what a follow-up refers to.
	Earlier *Exchange `json:"earlier,omitempty"`
}

// A sample is a row with what it was made from.
type sample struct {
	Row
	// clean is the request before noise, with the earlier one of a follow-up.
	clean string
	slots []*slot
}

func (d *dice) sample(e *entry, w wording) (sample, error) {
	x := expansion{dice: d}
	marked, err := x.expand(e, w)
	if err != nil {
		return sample{}, err
	}
	turns, err := splitTurns(marked)
	if err != nil {
		return sample{}, err
	}
	places := make([][]place, len(turns))
	for i, turn := range turns {
		if places[i], err = x.places(turn.command); err != nil {
			return sample{}, err
		}
		for _, p := range places[i] {
			p.limit()
		}
		for _, m := range x.mentions(turn.request) {
			if !m.standsAlone() || quotesCommand(m.before) {
				m.plain, m.relative = true, m.relative || endsWithAny(m.before, "/")
			}
		}
	}
	x.drawValues()
	made := sample{slots: x.slots}
	for i, turn := range turns {
		if i > 0 {
			made.Earlier = new(made.Exchange)
			made.clean += "\n"
		}
		made.Request = x.fillRequest(d.roughen(turn.request, turn.command, i > 0))
		made.Command = fillCommand(turn.command, places[i])
		made.clean += x.fillRequest(turn.request)
	}
	return made, nil
}

func splitTurns(marked pair) ([]pair, error) {
	requests, commands := strings.Split(marked.request, turnMark), []string{marked.command}
	if len(requests) > 1 || strings.Contains(marked.command, " "+turnMark+" ") {
		commands = strings.Split(marked.command, " "+turnMark+" ")
	}
	if len(requests) > 2 || len(requests) != len(commands) {
		return nil, errors.New(`a follow-up needs one " ==> " in its command and one in each wording`)
	}
	turns := make([]pair, len(requests))
	for i, request := range requests {
		request = strings.ReplaceAll(strings.Join(strings.Fields(request), " "), " , ", ", ")
		turns[i] = pair{request, strings.TrimSpace(commands[i])}
		if turns[i].command == "" {
			return nil, errors.New("command is empty")
		}
	}
	return turns, nil
}
