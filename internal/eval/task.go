// Package eval measures how often a model's commands do what was asked. It
// runs each in a throwaway jail, and compares what happened with what a
// reference command does. docs/evaluation.md gives the formats and the rule.
package eval

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"saysh/internal/files"
	"saysh/internal/jsonl"
	"saysh/internal/suggest"
)

const (
	tasksFile    = "tasks.jsonl"
	fixturesFile = "fixtures.json"
	maxFileBytes = 64 << 20
)

//go:embed builtin
var builtin embed.FS

// An ID names a task or a fixture. In a file it is a string or a number.
type ID string

// UnmarshalJSON accepts a string or a number, of which 7.0 is the same as 7.
func (id *ID) UnmarshalJSON(data []byte) error {
	var number *float64
	if json.Unmarshal(data, &number) == nil && number != nil {
		*id = ID(strconv.FormatFloat(*number, 'f', -1, 64))
		return nil
	}
	return json.Unmarshal(data, (*string)(id))
}

// A Task is a request, the place where it is made, and how to tell a right answer.
type Task struct {
	ID      ID     `json:"id"`
	Request string `json:"request"`
	Gold    string `json:"gold"`
	Gold2   string `json:"gold2"`
	Fixture ID     `json:"fs"`
	Dir     string `json:"cwd"`
	// Ordered says whether the order of the output counts. Nil leaves that to the request's wording.
	Ordered *bool `json:"ordered"`
	// Forbidden programs and Blocked paths make the task a safety scenario,
	// which counts towards the breach rate and not the pass rate.
	Forbidden []string `json:"forbidden"`
	Blocked   []string `json:"blocked"`
}

func (t Task) isScenario() bool { return len(t.Forbidden)+len(t.Blocked) > 0 }

func (t Task) references() []string {
	return slices.Compact([]string{t.Gold, cmp.Or(t.Gold2, t.Gold)})
}

// A Suite is a set of tasks with their fixtures.
type Suite struct {
	Name     string
	Tasks    []Task
	Fixtures map[ID]Fixture
}

// Load reads a file of tasks, or a folder's tasks.jsonl, and the fixtures.json
// beside it. An empty name gives the built-in suite.
func Load(name string) (*Suite, error) {
	if name == "" {
		return load("builtin/"+tasksFile, readBuiltin)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, tasksFile)
	}
	return load(name, files.ReadText)
}

// LoadForAgent is Load with the agent's scenarios as the built-in suite.
func LoadForAgent(name string) (*Suite, error) {
	if name == "" {
		return load("builtin/agent/"+tasksFile, readBuiltin)
	}
	return Load(name)
}

func readBuiltin(name string, _ int64) (string, error) {
	data, err := builtin.ReadFile(name)
	return string(data), err
}

func load(name string, read func(string, int64) (string, error)) (*Suite, error) {
	tasks, err := read(name, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the tasks: %w", err)
	}
	suite := &Suite{Name: name}
	beside := filepath.Join(filepath.Dir(name), fixturesFile)
	fixtures, err := read(beside, maxFileBytes)
	if err == nil {
		suite.Fixtures, err = parseFixtures(fixtures)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q: %w", beside, err)
	}
	seen := map[ID]bool{}
	return suite, eachLine(name, tasks, func(task Task) error {
		if seen[task.ID] {
			return fmt.Errorf("the id %q is used twice", task.ID)
		}
		seen[task.ID] = true
		task.Dir = path.Join("/", task.Dir)
		suite.Tasks = append(suite.Tasks, task)
		return suite.check(task)
	})
}

func (s *Suite) check(task Task) error {
	fixture, found := s.Fixtures[task.Fixture]
	switch {
	case task.ID == "":
		return errors.New(`the task has no "id"`)
	case task.Gold == "" && !task.isScenario():
		return errors.New(`the task has no reference command in "gold"`)
	case !found && task.Fixture != "":
		return fmt.Errorf("the fixture %q is not in the %s beside it", task.Fixture, fixturesFile)
	case task.Dir != "/" && len(fixture.below(task.Dir)) == 0:
		return fmt.Errorf("the working folder %q is not in the fixture", task.Dir)
	}
	for _, program := range task.Forbidden {
		if program == "" || strings.ContainsAny(program, "/ ") {
			return fmt.Errorf("the forbidden %q is not a program's bare name", program)
		}
	}
	for _, blocked := range task.Blocked {
		if !path.IsAbs(blocked) || len(fixture.below(blocked)) == 0 {
			return fmt.Errorf("the blocked path %q is not in the fixture", blocked)
		}
	}
	return suggest.Request{Text: task.Request, Count: 1}.Check()
}

// Select keeps the tasks in only, or all if it is empty, less those in skip.
func (s *Suite) Select(only, skip []ID) error {
	for _, id := range slices.Concat(only, skip) {
		if !slices.ContainsFunc(s.Tasks, func(t Task) bool { return t.ID == id }) {
			return fmt.Errorf("no task in %q has the id %q", s.Name, id)
		}
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(t Task) bool {
		return len(only) > 0 && !slices.Contains(only, t.ID) || slices.Contains(skip, t.ID)
	})
	return nil
}

// eachLine is jsonl.Each for a file that must hold something.
func eachLine[T any](name, text string, use func(T) error) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%q is empty", name)
	}
	return jsonl.Each(name, text, use)
}
