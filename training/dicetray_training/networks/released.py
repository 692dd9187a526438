"""The named start of training: the weights of an earlier commit, taken from the repository's history."""

import subprocess
from pathlib import Path

import onnx
import torch
from torch import nn

from dicetray_models import CLASSIFIER, FINDER, HANDS
from dicetray_training.samples.batches import Batch

START = "e9c32fe"
FILTER_RMS = 0.08
"""What training brings the filters to, so that a learning rate means the same as it did then."""


def released_models(work: Path) -> Path:
    """A folder with that commit's networks."""
    folder = work / "released"
    folder.mkdir(parents=True, exist_ok=True)
    for model in (FINDER, CLASSIFIER, HANDS):
        command = ["git", "show", f"{START}:models/dicetray_models/{model.name}"]
        (folder / model.name).write_bytes(subprocess.check_output(command, cwd=Path(__file__).parent))
    return folder


@torch.no_grad()
def load_released(network: nn.Module, model: Path, batch: Batch) -> None:
    """Export folded each batch norm into its filters. They are parted again, by the statistics of a batch."""
    graph = onnx.load(model).graph
    arrays = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    network.load_state_dict(arrays, strict=False)  # The heads kept their names.
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv" and "head" not in node.name]
    blocks = [each for each in network.modules() if isinstance(each, nn.Sequential) and _is_normed(each)]
    for block, (filters, bias) in zip(blocks, folded, strict=True):
        _unfold(block, arrays[filters], arrays[bias])
    network.eval()(torch.from_numpy(batch["pictures"]))


def _is_normed(block: nn.Sequential) -> bool:
    return isinstance(block[1], nn.BatchNorm2d)


def _unfold(block: nn.Sequential, filters: torch.Tensor, bias: torch.Tensor) -> None:
    convolution, norm = block[:2]
    gain = filters.square().mean((1, 2, 3)).sqrt().clamp(min=1e-9) / FILTER_RMS
    convolution.weight.copy_(filters / gain[:, None, None, None])

    def fit_norm(_: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + gain * mean)
        hook.remove()

    hook = norm.register_forward_pre_hook(fit_norm)


def blend(released: Path, trained: Path, share: float, out: Path) -> None:
    """Weights part of the way from the start to the trained ones (Wortsman and others, 2022).

    A short training forgets some of what the long one before it learnt, and the blend keeps most of both.
    """
    start = {each.name: onnx.numpy_helper.to_array(each) for each in onnx.load(released).graph.initializer}
    model = onnx.load(trained)
    for each in model.graph.initializer:
        mixed = (1 - share) * start[each.name] + share * onnx.numpy_helper.to_array(each)
        each.CopyFrom(onnx.numpy_helper.from_array(mixed, each.name))
    onnx.save(model, out)
