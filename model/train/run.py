"""One training run: its schedule, progress and checkpoint."""

import argparse
import itertools
import signal
import time
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import torch
from transformers import PreTrainedTokenizerFast

from focus import Focus
from learner import Learner, read_adapter, write_adapter
from muon import Muon
from rows import Batch, Example, encode, pack, read_rows

CHECKPOINT_VERSION = 1
WARM_UP_STEPS = 10
DECAY_SHARE = 0.7
HELD_OUT_BATCHES = 8
REPORT_SECONDS = 30
CHECKPOINT_SECONDS = 300


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0
    read: int = 0
    trained: int = 0


class Run:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.rows = read_rows(arguments.dataset)
        test_rows = read_rows(arguments.test) if arguments.test else []
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(arguments.base)
        test = pack((encode(self.tokenizer, row) for row in test_rows), 8, arguments.width)
        self.held_out = list(itertools.islice(test, HELD_OUT_BATCHES))
        if all(len(encode(self.tokenizer, row)) > arguments.width for row in self.rows):
            raise SystemExit(f"no row fits in {arguments.width} tokens\nraise --width")

        self.checkpoint = arguments.out / "checkpoint.pt"
        saved = torch.load(self.checkpoint, "cpu") if self.checkpoint.exists() else {}
        self.identity = [CHECKPOINT_VERSION, arguments.base, zlib.crc32(arguments.dataset.read_bytes())]
        if saved and saved["identity"] != self.identity:
            raise SystemExit(f'"{self.checkpoint}" is from another base or dataset\nchoose another output folder')
        self.learner = Learner(
            arguments.base, saved.get("adapter") or arguments.start and read_adapter(arguments.start)
        )
        self.optimizer = Muon(self.learner.weights)
        for momentum, value in zip(self.optimizer.momenta, saved.get("momenta", []), strict=False):
            momentum.copy_(value)
        self.progress = Progress(**saved.get("progress", {}))
        self.focus = Focus(**saved.get("focus", {}))
        self.signals: list[int] = []
        if not arguments.plain:
            self.learner.speed_up()

    def done(self) -> float:
        if self.arguments.steps:
            return self.progress.steps / self.arguments.steps
        return self.progress.seconds / 60 / self.arguments.minutes

    def examples(self) -> Iterator[Example]:
        while True:
            row = self.rows[self.progress.read % len(self.rows)]
            self.progress.read += 1
            if self.focus.wants(row):
                yield encode(self.tokenizer, row)

    def step(self, batch: Batch) -> float:
        losses = self.learner.losses(batch)
        losses.mean().backward()
        schedule = min((self.progress.steps + 1) / WARM_UP_STEPS, 1, (1 - self.done()) / DECAY_SHARE)
        self.optimizer.step(self.arguments.rate * schedule)
        for example, loss in zip(batch.examples, batch.by_example(losses), strict=True):
            self.focus.record(example.row, loss)
        self.progress.steps += 1
        self.progress.trained += len(batch.examples)
        return losses.mean().item()

    def train(self) -> bool:
        """Saves after any signal, and returns False after one that is not SIGUSR1."""
        batches = pack(self.examples(), self.arguments.lines, self.arguments.width)
        losses: list[float] = []
        saved_at = reported_at = self.progress.seconds
        cpu, origin = time.process_time(), time.monotonic() - self.progress.seconds
        while self.done() < 1:
            losses.append(self.step(next(batches)))
            self.progress.seconds = now = time.monotonic() - origin
            if now - reported_at > REPORT_SECONDS or self.done() >= 1:
                speed = len(losses) * self.arguments.lines * self.arguments.width / (time.process_time() - cpu)
                print(
                    f"{min(self.done(), 1):4.0%}  step {self.progress.steps}  rows {self.progress.trained} of "
                    f"{self.progress.read} read  loss {sum(losses) / len(losses):.3f}  "
                    f"{speed:.0f} tokens a CPU second",
                    flush=True,
                )
                losses, reported_at, cpu = [], now, time.process_time()
            if self.signals or now - saved_at > CHECKPOINT_SECONDS and self.done() < 1:
                self.save()
                saved_at = now
            if self.signals and self.signals.pop() != signal.SIGUSR1:
                return False
        self.save()
        return True

    def save(self) -> None:
        state = {
            "identity": self.identity,
            "adapter": self.learner.adapter(),
            "momenta": self.optimizer.momenta,
            "progress": asdict(self.progress),
            "focus": asdict(self.focus),
        }
        self.arguments.out.mkdir(parents=True, exist_ok=True)
        torch.save(state, partial := self.checkpoint.with_suffix(".partial"))
        partial.replace(self.checkpoint)
        write_adapter(self.learner.adapter(), self.arguments.out / "adapter.safetensors")
        print(f"saved step {self.progress.steps}", self.score() if self.held_out else "", flush=True)

    @torch.no_grad()
    def score(self) -> str:
        """Measures with the base's exact weights, as they are merged."""
        self.learner.model.eval()
        with torch.compiler.set_stance("force_eager"):
            losses = [(batch, self.learner.losses(batch)) for batch in self.held_out]
        self.learner.model.train()
        by_token = torch.cat([loss for _, loss in losses])
        by_row = torch.tensor([total for batch, loss in losses for total in batch.by_example(loss)])
        return f" held-out loss {by_token.mean():.3f}, answer probability {(-by_row).exp().mean():.3f}"
