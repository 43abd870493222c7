"""Prints the folder of a base model, and downloads it first if it is a name on Hugging Face."""

import sys
from pathlib import Path

from huggingface_hub import snapshot_download

if __name__ == "__main__":
    base = sys.argv[1]
    wanted = ["*.json", "*.jinja", "model*.safetensors"]
    try:
        print(base if Path(base).is_dir() else snapshot_download(base, allow_patterns=wanted))
    except (OSError, ValueError) as error:
        sys.exit(f'"{base}" is neither a folder nor a model that can be downloaded\n{error}')
