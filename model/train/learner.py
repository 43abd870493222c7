"""A base model with a LoRA adapter, and its loss on a batch."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model_state_dict, inject_adapter_in_model, set_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModelForCausalLM

from int8 import Int8Linear
from rows import UNSCORED, Batch

MAX_RANK = 32
# An adapter takes two bytes a weight, and this leaves room in 20 MB for their names.
MAX_WEIGHTS = 9_900_000


class Learner:
    def __init__(self, base: str, start: dict[str, Tensor] | None) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        # The GPU path is untested. Without instructions for it, bfloat16 is slower than float32.
        native = torch.cuda.is_bf16_supported() if self.device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
        self.dtype = torch.bfloat16 if native else torch.float32
        self.model: Any = AutoModelForCausalLM.from_pretrained(base, dtype=self.dtype, attn_implementation="eager")
        if self.model.config.model_type not in ("llama", "qwen2"):
            raise SystemExit(f'"{base}" is a {self.model.config.model_type} model, not llama or qwen2')
        rank = min(next(iter(start.values())).shape) if start else self.largest_rank()
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear"), self.model)
        self.model.to(self.device).train()
        self.weights: list[Tensor] = [p for p in self.model.parameters() if p.requires_grad]
        for weight in self.weights:
            weight.data = weight.data.float()
        self.loras: list[Any] = [m for m in self.model.modules() if isinstance(m, LoraLayer)]
        for lora in self.loras:
            lora.cast_input_dtype_enabled = False
        if start:
            if {k: v.shape for k, v in start.items()} != {k: v.shape for k, v in self.adapter().items()}:
                raise SystemExit(f'the adapter does not fit "{base}"')
            set_peft_model_state_dict(self.model, start)

    def largest_rank(self) -> int:
        linears = [m for m in self.model.model.layers.modules() if isinstance(m, nn.Linear)]
        return min(MAX_RANK, MAX_WEIGHTS // sum(m.in_features + m.out_features for m in linears))

    def adapter(self) -> dict[str, Tensor]:
        return get_peft_model_state_dict(self.model, save_embedding_layers=False)

    def speed_up(self) -> None:
        if self.device.type == "cpu" and torch.cpu._is_vnni_supported():
            for lora in self.loras:
                lora.base_layer = Int8Linear(lora.base_layer)
            self.model.lm_head = Int8Linear(self.model.lm_head)
        for layer in self.model.model.layers:
            layer.compile(dynamic=False)

    def losses(self, batch: Batch) -> Tensor:
        """Returns the loss of each answer token, in the order of the batch's examples."""
        tokens, targets, positions = (t.to(self.device) for t in (batch.tokens, batch.targets, batch.positions))
        example = (positions == 0).cumsum(1)
        visible = (example[:, :, None] == example[:, None, :]).tril()
        mask = torch.where(visible, 0, -1e9).to(self.dtype)[:, None]
        scored = targets != UNSCORED
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            hidden = self.model.model(tokens, attention_mask=mask, position_ids=positions, use_cache=False)[0]
            logits = self.model.lm_head(hidden[scored])
        return nn.functional.cross_entropy(logits.float(), targets[scored], reduction="none")


def read_adapter(path: Path) -> dict[str, Tensor]:
    return {name.removeprefix("base_model.model."): weight for name, weight in load_file(path).items()}


def write_adapter(adapter: dict[str, Tensor], path: Path) -> None:
    """Alpha equals the rank, so a matrix W becomes W + B x A with no further scale."""
    partial = path.with_suffix(".partial")
    save_file({name: weight.half().cpu() for name, weight in adapter.items()}, partial)
    partial.replace(path)
