"""Trains a LoRA adapter on rows from `saysh dataset`. Run it again to resume."""

import argparse
import ctypes
import random
import signal
import sys
from pathlib import Path

import torch
from safetensors import SafetensorError

from run import Run


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("out", type=Path, help="folder for adapter.safetensors and checkpoint.pt")
    parser.add_argument("--base", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a model's name or folder")
    parser.add_argument("--start", type=Path, help="adapter to start from")
    parser.add_argument("--test", type=Path, help="rows for the held-out loss")
    bound = parser.add_mutually_exclusive_group(required=True)
    bound.add_argument("--minutes", type=float)
    bound.add_argument("--steps", type=int)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--rate", type=float, default=3e-4, help="peak learning rate")
    parser.add_argument("--lines", type=int, default=8, help="lines of packed rows in a step")
    parser.add_argument("--width", type=int, default=128, help="tokens in a line; longer rows are left out")
    parser.add_argument("--plain", action="store_true", help="no compiling and no 8-bit products")
    arguments = parser.parse_args()
    for name in ("minutes", "steps", "threads", "rate", "lines", "width"):
        if (value := getattr(arguments, name)) is not None and not value > 0:
            parser.error(f'--{name} "{value}" is not above 0')
    return arguments


def keep_freed_memory() -> None:
    """Otherwise glibc returns each large tensor to the kernel, and every step faults it in again."""
    if sys.platform == "linux":
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_max, 0)


def main() -> None:
    arguments = parse_arguments()
    keep_freed_memory()
    torch.set_num_threads(arguments.threads)
    random.seed(0)
    torch.manual_seed(0)
    try:
        run = Run(arguments)
    except (OSError, UnicodeError, SafetensorError) as error:
        raise SystemExit(error) from None
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
        signal.signal(number, lambda received, _: run.signals.append(received))
    if not run.train():
        raise SystemExit("stopped; the same command resumes")


if __name__ == "__main__":
    main()
