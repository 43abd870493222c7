package agent

import "context"

// Do is Send for a caller with no page. It has approve answer each question,
// and returns the task's cards once it has ended.
func (a *Agent) Do(ctx context.Context, message string, approve func(Card) bool) ([]Card, error) {
	before, err := a.Watch(ctx, 0)
	if err == nil {
		err = a.Send(ctx, message)
	}
	for update := before; err == nil; {
		if update, err = a.Watch(ctx, update.Revision); err == nil && !update.Busy {
			all, err := a.Watch(ctx, 0)
			return all.Cards[len(before.Cards):], err
		}
		for _, card := range update.Cards {
			if card.Status == Waiting {
				_ = a.Answer(card.Question, approve(card)) // the task may have been stopped
			}
		}
	}
	return nil, err
}
