"""A matrix product with 8-bit weights on ONNX Runtime: about twice as fast as floats on a CPU."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

GRAPH_VERSION = 2  # of what `quantize` returns, which is kept on disk
# AVX2 sums pairs of 8-bit products in 16 bits, which weights beyond 7 bits would overflow.
_LARGEST_WEIGHT = 63
_FUSED = "com.microsoft"
_BLOCK_ROWS = 256  # so that a block's intermediate values stay in the processor's cache


def quantize(weight: Tensor, bias: Tensor | None = None) -> bytes:
    """The ONNX model of `x @ weight.T + bias`. Each row of `x` is rounded to its own range, so
    that its result does not depend on the other rows."""
    from onnx import TensorProto, helper, numpy_helper  # a run that finds its models needs none

    step = weight.abs().amax(dim=1).clamp(min=1e-12) / _LARGEST_WEIGHT
    values = {
        "weight": (weight / step[:, None]).round_().to(torch.int8).T.contiguous().numpy(),
        "step": step.numpy(),
        "tiny": np.float32(1e-30),
        "level": np.float32(1 / 127),
        "zero": np.uint8(128),
    }
    node = helper.make_node
    nodes = [
        node("ReduceMax", ["x"], ["highest"], axes=[1]),  # quicker than a copy of x without signs
        node("ReduceMin", ["x"], ["lowest"], axes=[1]),
        node("Neg", ["lowest"], ["depth"]),
        node("Max", ["highest", "depth"], ["largest"]),
        node("Add", ["largest", "tiny"], ["range"]),
        node("Div", ["x", "range"], ["scaled"]),
        node("QuantizeLinear", ["scaled", "level", "zero"], ["rounded"]),
        node(
            "MatMulIntegerToFloat",
            ["rounded", "weight", "level", "step", "zero"],
            ["product"],
            domain=_FUSED,
        ),
        node("Mul", ["product", "range"], ["y" if bias is None else "unbiased"]),
    ]
    if bias is not None:
        values["bias"] = bias.numpy()
        nodes.append(node("Add", ["unbiased", "bias"], ["y"]))
    graph = helper.make_graph(
        nodes,
        "int8",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["n", weight.shape[1]])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["n", len(weight)])],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in values.items()],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


class Int8Linear:
    """Runs a model from `quantize`, on as many threads as torch uses.

    The session has no threads of its own: they would ignore a CPU quota, and not survive a fork.
    """

    def __init__(self, model: bytes) -> None:
        import onnxruntime  # the small pipelines need none

        onnxruntime.disable_telemetry_events()  # the program may have imported it before us
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )
        self._session._model_bytes = None  # or it would keep a second copy of the weights
        self._width = self._session.get_outputs()[0].shape[1]

    def __call__(self, x: Tensor) -> Tensor:
        """x: (n, input_width), n > 0. Returns (n, width), with no gradient."""
        result, n_threads = x.new_empty(len(x), self._width), torch.get_num_threads()
        n_blocks = min(len(x), n_threads * -(-len(x) // (n_threads * _BLOCK_ROWS)))
        blocks = x.detach().contiguous().tensor_split(n_blocks), result.tensor_split(n_blocks)
        if n_threads == 1:
            list(map(self._run, *blocks))
        else:
            with ThreadPoolExecutor(n_threads) as pool:
                list(pool.map(self._run, *blocks))
        return result

    def _run(self, x: Tensor, result: Tensor) -> None:
        binding = self._session.io_binding()
        binding.bind_cpu_input("x", x.numpy())
        binding.bind_output("y", "cpu", 0, np.float32, tuple(result.shape), result.data_ptr())
        self._session.run_with_iobinding(binding)
