"""Muon for LoRA: each matrix moves equally far in every direction of its rank."""

from collections import defaultdict

import torch
from torch import Tensor

MOMENTUM = 0.9


class Muon:
    """torch's own Muon takes the matrices one by one, which costs more than this whole step."""

    def __init__(self, weights: list[Tensor]) -> None:
        by_shape = defaultdict(list)
        for weight in weights:
            by_shape[weight.shape].append(weight)
        self.groups = list(by_shape.values())
        self.momenta = [torch.zeros_like(torch.stack(group).detach()) for group in self.groups]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Moves each weight by rate, as a root mean square, and clears its gradient."""
        for group, momentum in zip(self.groups, self.momenta, strict=True):
            gradient = torch.stack([w.grad for w in group if w.grad is not None])
            momentum.lerp_(gradient, 1 - MOMENTUM)
            updates = whiten(gradient.lerp_(momentum, MOMENTUM))
            for weight, update in zip(group, updates, strict=True):
                weight.sub_(update, alpha=rate * max(weight.shape) ** 0.5)
                weight.grad = None


def whiten(matrices: Tensor) -> Tensor:
    """Sets the singular values to 1, by way of the small Gram matrix. Tiny ones are noise and stay small."""
    wide = matrices.shape[1] < matrices.shape[2]
    values, vectors = torch.linalg.eigh(matrices @ matrices.mT if wide else matrices.mT @ matrices)
    inverse_root = vectors * (values.abs() + 1e-5 * values[:, -1:] + 1e-30).rsqrt()[:, None] @ vectors.mT
    return inverse_root @ matrices if wide else matrices @ inverse_root
