"""Spends less time on the kinds of command that the model gets right more often than others."""

import random
import re
from dataclasses import dataclass, field

from rows import Row

# Even what is learnt must come back now and then, or it is forgotten.
LEAST_SHARE = 0.25
# Above this loss an answer is simply wrong, and a worse one tells no more.
WRONG = 3.0


@dataclass
class Focus:
    """Running means of the loss of whole answers: over all, and for each kind."""

    mean: float = WRONG / 2
    by_kind: dict[str, float] = field(default_factory=dict)

    def wants(self, row: Row) -> bool:
        return random.random() * self.mean <= max(LEAST_SHARE * self.mean, self.by_kind.get(kind(row), self.mean))

    def record(self, row: Row, loss: float) -> None:
        key, loss = kind(row), min(loss, WRONG)
        self.by_kind[key] = (self.by_kind.get(key, self.mean) + loss) / 2
        self.mean += (loss - self.mean) / 1000


def kind(row: Row) -> str:
    """The command's first word and what else it does not copy from the request."""
    copied = set(re.findall(r"\w+", row.prompt))
    first, *rest = re.findall(r"-*\w+|[|<>]", row.command) or [""]
    return " ".join([first, *(word for word in rest if word not in copied)])
