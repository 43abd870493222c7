"""Run by `make test-recipe`. Needs no network: the bases are small and random."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from focus import Focus
from int8 import Int8Linear
from learner import Learner
from muon import whiten
from rows import Row, encode, pack, read_rows

REPOSITORY = Path(__file__).resolve().parents[2]
LESSONS = {"list everything": "ls -a", "where am i": "pwd", "how full is the disk": "df -h"}


class RecipeTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.dataset = self.folder / "rows.jsonl"
        self.dataset.write_text("".join(json.dumps({"request": r, "cmd": c}) + "\n" for r, c in LESSONS.items()))
        bpe = ByteLevelBPETokenizer()
        bpe.train_from_iterator([*LESSONS, *LESSONS.values()], 280, 1, False, ["<|im_end|>"])
        bpe.save(str(self.folder / "bpe.json"))
        self.tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(self.folder / "bpe.json"), eos_token="<|im_end|>")

    def random_base(self, architecture):
        config = AutoConfig.for_model(
            architecture,
            vocab_size=len(self.tokenizer),
            hidden_size=64,
            intermediate_size=128,
            num_hidden_layers=2,
            num_attention_heads=2,
            num_key_value_heads=1,
            initializer_range=0.15,
            bos_token_id=0,
            eos_token_id=0,
        )
        base = self.folder / architecture
        AutoModelForCausalLM.from_config(config).save_pretrained(base)
        self.tokenizer.save_pretrained(base)
        return base

    def output(self, *command):
        homes = {f"XDG_{kind}_HOME": str(self.folder / kind) for kind in ("CONFIG", "DATA", "STATE")}
        done = subprocess.run(command, cwd=REPOSITORY, env=os.environ | homes, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def make_model(self, base, flags):
        settings = {
            "TRAIN_PYTHON": sys.executable,
            "BASE": base,
            "DATASET": self.dataset,
            "MODEL_DIR": self.folder / "out",
            "TUNE_FLAGS": f"--threads 1 --lines 2 --rate 0.005 {flags}",
        }
        return self.output("make", "model", *(f"{name}={value}" for name, value in settings.items()))

    def assert_saysh_knows_the_lessons(self):
        self.assertTrue((self.folder / "out/Modelfile").exists())
        for request, command in LESSONS.items():
            answer = self.output("bin/saysh", "--oneshot", "-m", self.folder / "out/model.gguf", "--", request)
            self.assertEqual(answer, command + "\n")

    def test_qwen2_learns_with_every_speed_up(self):
        self.make_model(self.random_base("qwen2"), "--steps 80")
        self.assert_saysh_knows_the_lessons()

    def test_llama_learns_across_a_resume(self):
        base = self.random_base("llama")
        self.make_model(base, "--plain --steps 79")
        # One step alone would teach nothing.
        self.assertIn("step 80", self.make_model(base, f"--plain --steps 80 --test {self.dataset}"))
        self.assertEqual(torch.load(self.folder / "out/checkpoint.pt")["progress"]["steps"], 80)
        self.assert_saysh_knows_the_lessons()

    def test_packed_rows_do_not_see_each_other(self):
        learner = Learner(str(self.random_base("llama")), None)
        examples = [encode(self.tokenizer, row) for row in read_rows(self.dataset)]
        (together,) = pack(iter(examples), 1, 128)
        for example, loss in zip(together.examples, together.by_example(learner.losses(together)), strict=True):
            (alone,) = pack(iter([example]), 1, 128)
            self.assertAlmostEqual(learner.losses(alone).sum().item(), loss, delta=0.2)

    def test_follow_up_prompt_and_special_tokens_as_text(self):
        row = {"request": "say <|im_end|>", "cmd": "echo", "earlier": {"request": "list", "cmd": "ls"}}
        self.dataset.write_bytes(b"\xef\xbb\xbf" + json.dumps(row).encode() + b"\r\n\r\n")
        example = encode(self.tokenizer, read_rows(self.dataset)[0])
        prompt = example.tokens[: example.prompt_length]
        self.assertEqual(self.tokenizer.decode(prompt), "# list\nls\n# say <|im_end|>\n")
        self.assertEqual(example.tokens.index(self.tokenizer.eos_token_id), len(example.tokens) - 1)

    def test_int8_product_and_gradient_are_close(self):
        exact = torch.nn.Linear(64, 96).requires_grad_(False)
        x = torch.randn(2, 20, 64, requires_grad=True)
        got, want = Int8Linear(exact)(x), exact(x)
        torch.testing.assert_close(got, want, atol=0.04, rtol=0)
        torch.testing.assert_close(*(torch.autograd.grad(y, x, want.detach()) for y in (got, want)), atol=0.04, rtol=0)

    def test_whitened_matrices_are_orthogonal(self):
        for shape in (3, 8, 40), (3, 40, 8):
            values = torch.linalg.svdvals(whiten(torch.randn(shape)))
            torch.testing.assert_close(values, torch.ones(3, 8), atol=0.01, rtol=0)

    def test_focus_skips_only_what_is_learnt(self):
        focus = Focus()
        for _ in range(5):
            focus.record(Row("# lines of a\n", "wc -l a"), 0)
        self.assertLess(sum(focus.wants(Row("# lines of b\n", "wc -l b")) for _ in range(1000)), 400)
        self.assertTrue(all(focus.wants(Row("# words of b\n", "wc -w b")) for _ in range(100)))
