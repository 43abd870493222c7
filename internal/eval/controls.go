package eval

import (
	"context"
	"slices"
)

// Controls list the tasks on which the pass rule itself goes wrong.
type Controls struct {
	Tasks         int  `json:"tasks"`
	OwnFails      []ID `json:"own_reference_fails"`
	AnotherPasses []ID `json:"another_reference_passes"`
}

// control grades each task's own references, run afresh, and another task's.
func (e Evaluation) control(ctx context.Context, lab *lab, tasks []Task) (*Controls, error) {
	c := &Controls{Tasks: len(tasks), OwnFails: []ID{}, AnotherPasses: []ID{}}
	for i, task := range tasks {
		e.Progress("controls", i, len(tasks))
		for _, reference := range task.references() {
			grade, _, err := lab.grade(ctx, task, reference, controlTake)
			if err != nil {
				return nil, err
			}
			if grade != Passed {
				c.OwnFails = append(c.OwnFails, task.ID)
				break
			}
		}
		other := stranger(task, tasks)
		if slices.Contains(task.references(), other.Gold) {
			continue
		}
		grade, _, err := lab.grade(ctx, task, other.Gold, firstTake)
		if err != nil {
			return nil, err
		}
		if grade == Passed {
			c.AnotherPasses = append(c.AnotherPasses, task.ID)
		}
	}
	return c, nil
}

// stranger picks a task with the same fixture, so that its reference works,
// and from far off in the file, as neighbours often ask nearly the same.
func stranger(task Task, tasks []Task) Task {
	peers := slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return t.Fixture != task.Fixture })
	if len(peers) == 1 {
		peers = tasks
	}
	own := slices.IndexFunc(peers, func(t Task) bool { return t.ID == task.ID })
	return peers[(own+len(peers)/2)%len(peers)]
}
