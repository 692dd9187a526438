"""Writing a network as ONNX, and quantising it, which makes it a third as large."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_static
from torch import nn

LARGEST_WEIGHT = 64
"""Of a transformer, as an integer. Seven bits make a smaller download than eight."""


def export(network: nn.Module, path: Path) -> None:
    free = {0: "batch", 1: "height", 2: "width"} if network.ANY_SIZE else {0: "batch"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.zeros((2, *network.EXAMPLE), dtype=torch.uint8),),
            path,
            input_names=["pictures"],
            output_names=list(network.OUTPUTS),
            dynamic_axes={"pictures": free, **{name: {0: "batch"} for name in network.OUTPUTS}},
            opset_version=17,
            dynamo=False,
        )


def quantise(path: Path, batches: Iterable[np.ndarray]) -> None:
    """A convolutional network then runs twice as fast, on integers whose ranges these pictures give."""
    model = onnx.load(path)
    if any(node.op_type == "Softmax" for node in model.graph.node):
        _quantise_weights(model.graph)
        (weights := path.with_suffix(".onnx.data")).unlink(missing_ok=True)  # It would be added to.
        onnx.save(model, path, save_as_external_data=True, location=weights.name)
        return
    # The input's scaling and the head stay exact. Their nodes are in no layer, or in the one named so.
    exact = [node.name for node in model.graph.node if node.name.count("/") < 2 or "/head/" in node.name]
    feeds = ({"pictures": batch} for batch in batches)
    quantize_static(
        model,
        path,
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        op_types_to_quantize=["Conv", "Add", "Relu"],
        nodes_to_exclude=exact,
        activation_type=QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # Processors without VNNI overflow when they add up products of eight-bit weights.
    )


def _quantise_weights(graph: onnx.GraphProto) -> None:
    """A transformer still computes in floats.

    Rounding its activations would be faster, but it magnifies the tiny differences between processors
    to half a logit, so that a phone and a tray would read some pictures differently.
    """
    stored, casts, others = {each.name: each for each in graph.initializer}, [], []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in stored:
            cast, *product = _with_integer_weights(node, stored[node.input[1]], graph)
            casts.append(cast)
            others += product
        else:
            others.append(node)
    del graph.node[:]
    # ONNX Runtime does those that are listed first only as it needs them, which saves 60 MB.
    graph.node.extend(casts + others)


def _with_integer_weights(
    product: onnx.NodeProto, stored: onnx.TensorProto, graph: onnx.GraphProto
) -> list[onnx.NodeProto]:
    """A cast takes a third of the time of `DequantizeLinear`, so the scales are applied to the product."""
    name, weights = stored.name, numpy_helper.to_array(stored)
    levels, scales, unscaled = (f"{name}/{part}" for part in ("levels", "scales", "unscaled"))
    steps = abs(weights).max(0) / LARGEST_WEIGHT
    stored.CopyFrom(numpy_helper.from_array((weights / steps).round().astype(np.int8), levels))
    graph.initializer.append(numpy_helper.from_array(steps, scales))
    # As an input it is no constant, so a runtime does not keep it in floats, at four times the memory.
    graph.input.append(helper.make_tensor_value_info(levels, stored.data_type, stored.dims))
    return [
        helper.make_node("Cast", [levels], [name], to=onnx.TensorProto.FLOAT),
        helper.make_node("MatMul", product.input, [unscaled]),
        helper.make_node("Mul", [unscaled, scales], product.output),
    ]
