"""Turns the default model's checkpoint, a small ModernBERT, into an ONNX model.

It is published as safetensors weights only. Its network is short enough to state here, which
spares users PyTorch and lets us choose ONNX Runtime's fused operators.
"""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the checkpoint's bfloat16)
import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import load_file

MAX_TOKENS = 256
_BLOCK = 128
# The inputs of these matrices have outliers. One scale for all of such an input would lose its
# other values, so they take a slower operator that has a scale for each block.
_AFTER_OUTLIERS = ("layers_8_mlp_Wo", "layers_9_mlp_Wo", "layers_11_mlp_Wo")

_GRAPH = """
<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>
granite (int64[batch, tokens] input_ids, int64[batch, tokens] attention_mask)
    => (float[batch, {hidden}] embedding)
<int64 first = {{0}}, int64[1] zero = {{0}}, int64[2] zeros = {{0, 0}}, int64[2] square = {{2, 3}}>
{{
    mask = Cast<to = 6>(attention_mask)
    length = Shape<start = 1>(input_ids)
    lengths = Concat<axis = 0>(length, length)
    window = Slice(whole_window, zeros, lengths, square)
    rows = Gather(embeddings, input_ids)
    floats = Cast<to = 1>(rows)
    state0 = LayerNormalization<epsilon = {epsilon}>(floats, embeddings_norm)
    {layers}
    embedding = LayerNormalization<epsilon = {epsilon}>(state{depth}, final_norm)
}}
"""

_LAYER = """
    normed{n} = {first_norm}
    qkv{n} = {Wqkv}
    q{n}, k{n}, v{n} = Split<axis = -1>(qkv{n})
    turned_q{n} = com.microsoft.RotaryEmbedding(q{n}, zero, {reach}_cos, {reach}_sin)
    turned_k{n} = com.microsoft.RotaryEmbedding(k{n}, zero, {reach}_cos, {reach}_sin)
    heads{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}>(
        turned_q{n}, turned_k{n}, v{n}, "", mask{window})
    attended{n} = {attn_Wo}
    joined{n} = Add(state{n}, attended{n})
    middle{n} = {kept}
    renormed{n} = LayerNormalization<epsilon = {epsilon}>(middle{n}, layers_{n}_mlp_norm)
    input{n} = {input}
    gate{n} = {gate}
    active{n} = com.microsoft.Gelu(input{n})
    gated{n} = Mul(active{n}, gate{n})
    narrow{n} = {mlp_Wo}
    state{next} = Add(middle{n}, narrow{n})
"""

Tensors = dict[str, NDArray[Any]]


def convert(config_file: Path, weights_file: Path, target: Path, *, quantized: bool) -> None:
    """Writes the model to `target`, with int8 matrices if `quantized` and float32 ones if not."""
    config = json.loads(config_file.read_bytes())
    weights = {
        name.removesuffix(".weight").replace(".", "_"): value
        for name, value in load_file(weights_file).items()
    }
    tensors = _position_tables(config)
    tensors["embeddings"] = weights.pop("embeddings_tok_embeddings").astype(np.float16)
    tensors |= {name: w.astype(np.float32) for name, w in weights.items() if w.ndim == 1}
    epsilon, depth = f"{config['norm_eps']:.12f}", config["num_hidden_layers"]

    def product(values: str, name: str) -> str:
        matrix = weights[name].astype(np.float32)
        if quantized:
            return _quantized_product(values, name, matrix, tensors)
        tensors[name] = matrix.T
        return f"MatMul({values}, {name})"

    def layer(n: int) -> str:
        is_global = n % config["global_attn_every_n_layers"] == 0
        norm = f"LayerNormalization<epsilon = {epsilon}>(state{n}, layers_{n}_attn_norm)"
        weights[f"Wi{n}"], weights[f"Wg{n}"] = np.split(weights[f"layers_{n}_mlp_Wi"], 2)
        return _LAYER.format(
            n=n,
            next=n + 1,
            epsilon=epsilon,
            heads=config["num_attention_heads"],
            reach="global" if is_global else "local",
            window="" if is_global else ", window",
            first_norm=norm if n else "Identity(state0)",
            # The first token stands for the text, so the last layer can drop the others.
            kept=f"Identity(joined{n})" if n + 1 < depth else f"Gather<axis = 1>(joined{n}, first)",
            Wqkv=product(f"normed{n}", f"layers_{n}_attn_Wqkv"),
            attn_Wo=product(f"heads{n}", f"layers_{n}_attn_Wo"),
            input=product(f"renormed{n}", f"Wi{n}"),
            gate=product(f"renormed{n}", f"Wg{n}"),
            mlp_Wo=product(f"gated{n}", f"layers_{n}_mlp_Wo"),
        )

    layers = "".join(map(layer, range(depth)))
    model = onnx.parser.parse_model(
        _GRAPH.format(hidden=config["hidden_size"], epsilon=epsilon, depth=depth, layers=layers)
    )
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in tensors.items())
    # Weights in a file of their own are mapped rather than parsed, and shared between processes.
    onnx.save_model(model, target, save_as_external_data=True, location="weights")


def _position_tables(config: dict[str, Any]) -> Tensors:
    """The rotary angles of both kinds of layer, and the local layers' sliding window."""
    positions = np.arange(MAX_TOKENS)
    near = abs(positions[:, None] - positions) <= config["local_attention"] // 2
    tables: Tensors = {"whole_window": np.where(near, 0, -1e4).astype(np.float32)[None, None]}
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for reach in ("global", "local"):
        speeds = config[f"{reach}_rope_theta"] ** (-np.arange(0, head_size, 2) / head_size)
        angles = np.outer(positions, speeds).astype(np.float32)
        tables |= {f"{reach}_cos": np.cos(angles), f"{reach}_sin": np.sin(angles)}
    return tables


def _quantized_product(values: str, name: str, matrix: NDArray[Any], tensors: Tensors) -> str:
    if name not in _AFTER_OUTLIERS:
        # Seven bits, because processors without VNNI overflow on eight.
        scales = abs(matrix).max(axis=1) / 63
        tensors |= {name: np.rint(matrix.T / scales).astype(np.int8), f"{name}_scales": scales}
        return f"com.microsoft.DynamicQuantizeMatMul({values}, {name}, {name}_scales)"
    outputs, inputs = matrix.shape
    blocks = matrix.reshape(outputs, -1, _BLOCK)
    scales = abs(blocks).max(axis=2) / 127
    tensors[name] = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
    tensors[f"{name}_scales"] = scales
    shape = f"K = {inputs}, N = {outputs}, bits = 8, block_size = {_BLOCK}, accuracy_level = 4"
    return f"com.microsoft.MatMulNBits<{shape}>({values}, {name}, {name}_scales)"
