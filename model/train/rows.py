"""Reads a dataset and packs its rows into batches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import PreTrainedTokenizerBase

UNSCORED = -100
# Choosing among this many waiting rows fills 99% of a batch.
POOL = 96


@dataclass(frozen=True)
class Row:
    prompt: str
    command: str


@dataclass(frozen=True)
class Example:
    row: Row
    tokens: list[int]
    prompt_length: int

    def __len__(self) -> int:
        """The places that it takes: the last token is only ever predicted."""
        return len(self.tokens) - 1


@dataclass(frozen=True)
class Batch:
    """Lines of examples laid end to end. Positions restart with each example."""

    tokens: torch.Tensor
    targets: torch.Tensor
    positions: torch.Tensor
    examples: list[Example]

    def by_example(self, losses: torch.Tensor) -> list[float]:
        """Sums the losses of answer tokens over each example."""
        lengths = [len(e.tokens) - e.prompt_length for e in self.examples]
        return [part.sum().item() for part in losses.detach().cpu().split(lengths)]


def read_rows(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            earlier = row.get("earlier")
            prompt = f"# {earlier['request']}\n{earlier['cmd']}\n" if earlier else ""
            rows.append(Row(f"{prompt}# {row['request']}\n", row["cmd"]))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise SystemExit(
                f'{path}:{number}: not a JSON object with "request" and "cmd"\n'
                "write the dataset with: saysh dataset --format rows"
            ) from None
    if not rows:
        raise SystemExit(f'"{path}" has no rows')
    return rows


def encode(tokenizer: PreTrainedTokenizerBase, row: Row) -> Example:
    """Splits the text as it is split when answering: the prompt first, on its own."""
    prompt, answer = (
        tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        for text in (row.prompt, row.command)
    )
    return Example(row, [*prompt, *answer, tokenizer.eos_token_id], len(prompt))


def pack(examples: Iterator[Example], lines: int, width: int) -> Iterator[Batch]:
    """Yields batches of one shape. An example that is longer than a line is left out."""
    pool: list[Example] = []
    while True:
        packed = []
        for _ in range(lines):
            while len(pool) < POOL and (example := next(examples, None)):
                if len(example) <= width:
                    pool.append(example)
            packed.append(take_line(pool, width))
        if not packed[0]:
            return
        cells = torch.tensor([lay_out(line, width) for line in packed])
        tokens, targets, positions = cells.permute(2, 0, 1).contiguous()
        yield Batch(tokens, targets, positions, [e for line in packed for e in line])


def take_line(pool: list[Example], width: int) -> list[Example]:
    """Removes the oldest example, and the others that fill the rest of its line best."""
    if not pool:
        return []
    fills = {len(pool[0]): [0]}
    for index, example in enumerate(pool[1:], 1):
        if width in fills:
            break
        for used, chosen in list(fills.items()):
            if used + len(example) <= width:
                fills.setdefault(used + len(example), [*chosen, index])
    return [pool.pop(index) for index in reversed(fills[max(fills)])]


def lay_out(line: list[Example], width: int) -> list[tuple[int, int, int]]:
    cells = [
        (e.tokens[at], e.tokens[at + 1] if at + 1 >= e.prompt_length else UNSCORED, at)
        for e in line
        for at in range(len(e))
    ]
    return cells + [(0, UNSCORED, 0)] * (width - len(cells))
