"""Frozen weights as 8-bit integers, which a CPU with VNNI multiplies twice as fast as bfloat16."""

from typing import Any

import torch
from torch import Tensor, nn


def quantize(rows: Tensor) -> tuple[Tensor, Tensor]:
    rows = rows.float()
    scales = rows.abs().amax(-1, keepdim=True).clamp_min(1e-30) / 127
    return (rows * scales.reciprocal()).round().to(torch.int8), scales


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rows: Tensor, columns: Tensor, scales: Tensor) -> Tensor:
        ctx.save_for_backward(rows, scales)
        whole, x_scales = quantize(x)
        return (torch._int_mm(whole, columns) * x_scales * scales).to(x.dtype)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        rows, scales = ctx.saved_tensors
        whole, gradient_scales = quantize(gradients[0] * scales)
        return (torch._int_mm(whole, rows) * gradient_scales).to(gradients[0].dtype), None, None, None


class Int8Linear(nn.Module):
    """Stands in for a frozen linear layer. Outside training it is that layer, exactly."""

    def __init__(self, exact: nn.Linear) -> None:
        super().__init__()
        self.exact = exact
        self.rows, scales = quantize(exact.weight.data)
        self.columns, self.scales = self.rows.T.contiguous(), scales.flatten()

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return self.exact(x)
        y = Product.apply(x.flatten(0, -2), self.rows, self.columns, self.scales)
        y = y.unflatten(0, x.shape[:-1])
        return y if self.exact.bias is None else y + self.exact.bias
