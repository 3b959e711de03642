"""The forward pass of small Llama and GPT-2 models, in NumPy.

PyTorch would be many times the size of the whole `neural` extra.
benchmarks/language/neural_runtime.py compares the two, in results and in cost.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ...stimuli.errors import YarbusError

Floats = NDArray[np.float32]
Memory = list[tuple[Floats, Floats]]
"""Each layer's keys and values, by head, token and feature."""


class Transformer:
    """The forward pass that Llama and GPT-2 share. Weights keep their files' names."""

    def __init__(self, config: dict[str, Any], weights: dict[str, Floats]) -> None:
        self.config = config
        self._weights = weights

    def read(
        self, tokens: Sequence[int], parents: Sequence[int], memory: Memory
    ) -> tuple[Floats, Memory]:
        """The last hidden state at each token, and `memory` with these tokens added.

        The tokens form a tree, so that one pass tries many continuations. Each follows the
        earlier token at its place in `parents`, or follows `memory` directly if that is -1.
        """
        sees = np.eye(len(tokens), dtype=bool)
        for at, parent in enumerate(parents):
            if parent >= 0:
                sees[at] |= sees[parent]
        past = memory[0][0].shape[1] if memory else 0
        positions, blind = past + sees.sum(1) - 1, np.where(sees, 0, -np.inf).astype(np.float32)
        state, longer = self._embed(np.asarray(tokens), positions), []
        for layer in range(self._layers):
            queries, keys, values = self._project(layer, state, positions)
            if memory:
                keys = np.concatenate([memory[layer][0], keys], 1)
                values = np.concatenate([memory[layer][1], values], 1)
            longer.append((keys, values))
            state = self._finish(layer, state, _attend(queries, keys, values, blind))
        return self._last_norm(state), longer

    def probabilities(self, states: Floats) -> Floats:
        """Of each next token, after each of `states`."""
        logits = _times(states, self._weights.get("lm_head.weight", self._embeddings))
        chances = np.exp(logits - logits.max(1, keepdims=True))
        return chances / chances.sum(1, keepdims=True)

    @property
    def _layers(self) -> int:
        raise NotImplementedError

    @property
    def _embeddings(self) -> Floats:
        raise NotImplementedError

    def _embed(self, tokens: np.ndarray, positions: np.ndarray) -> Floats:
        return self._embeddings[tokens]

    def _project(self, layer: int, state: Floats, positions: np.ndarray) -> Sequence[Floats]:
        """Queries, keys and values."""
        raise NotImplementedError

    def _finish(self, layer: int, state: Floats, attended: Floats) -> Floats:
        raise NotImplementedError

    def _last_norm(self, state: Floats) -> Floats:
        raise NotImplementedError

    def _plus_bias(self, name: str, state: Floats) -> Floats:
        return state + self._weights.get(f"{name}.bias", np.float32(0))


class _Llama(Transformer):
    @property
    def _layers(self) -> int:
        return self.config["num_hidden_layers"]

    @property
    def _embeddings(self) -> Floats:
        return self._weights["embed_tokens.weight"]

    def _project(self, layer: int, state: Floats, positions: np.ndarray) -> Sequence[Floats]:
        state = self._norm(f"layers.{layer}.input_layernorm", state)
        q, k, v = (self._linear(f"layers.{layer}.self_attn.{part}_proj", state) for part in "qkv")
        size = q.shape[1] // self.config["num_attention_heads"]
        rope = self.config.get("rope_parameters") or self.config
        angles = positions[:, None] * rope.get("rope_theta", 1e4) ** (-np.arange(0, size, 2) / size)
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

        def turned(heads: Floats) -> Floats:
            a, b = heads[..., : size // 2], heads[..., size // 2 :]
            return np.concatenate([a * cos - b * sin, b * cos + a * sin], 2)

        return turned(_heads(q, size)), turned(_heads(k, size)), _heads(v, size)

    def _finish(self, layer: int, state: Floats, attended: Floats) -> Floats:
        name = f"layers.{layer}"
        state = state + self._linear(f"{name}.self_attn.o_proj", attended)
        normed = self._norm(f"{name}.post_attention_layernorm", state)
        gate, up = (self._linear(f"{name}.mlp.{part}_proj", normed) for part in ("gate", "up"))
        return state + self._linear(f"{name}.mlp.down_proj", gate * expit(gate) * up)

    def _last_norm(self, state: Floats) -> Floats:
        return self._norm("norm", state)

    def _linear(self, name: str, state: Floats) -> Floats:
        return self._plus_bias(name, _times(state, self._weights[f"{name}.weight"]))

    def _norm(self, name: str, state: Floats) -> Floats:
        spread = np.sqrt((state * state).mean(1, keepdims=True) + self.config["rms_norm_eps"])
        return state / spread * self._weights[f"{name}.weight"]


class _Gpt2(Transformer):
    @property
    def _layers(self) -> int:
        return self.config["n_layer"]

    @property
    def _embeddings(self) -> Floats:
        return self._weights["wte.weight"]

    def _embed(self, tokens: np.ndarray, positions: np.ndarray) -> Floats:
        return self._embeddings[tokens] + self._weights["wpe.weight"][positions]

    def _project(self, layer: int, state: Floats, positions: np.ndarray) -> Sequence[Floats]:
        joined = self._linear(f"h.{layer}.attn.c_attn", self._norm(f"h.{layer}.ln_1", state))
        size = state.shape[1] // self.config["n_head"]
        return [_heads(part, size) for part in np.split(joined, 3, 1)]

    def _finish(self, layer: int, state: Floats, attended: Floats) -> Floats:
        state = state + self._linear(f"h.{layer}.attn.c_proj", attended)
        wide = self._linear(f"h.{layer}.mlp.c_fc", self._norm(f"h.{layer}.ln_2", state))
        gelu = 0.5 * wide * (1 + np.tanh((2 / np.pi) ** 0.5 * wide * (1 + 0.044715 * wide * wide)))
        return state + self._linear(f"h.{layer}.mlp.c_proj", gelu)

    def _last_norm(self, state: Floats) -> Floats:
        return self._norm("ln_f", state)

    def _linear(self, name: str, state: Floats) -> Floats:
        return self._plus_bias(name, state @ self._weights[f"{name}.weight"])

    def _norm(self, name: str, state: Floats) -> Floats:
        spread = np.sqrt(state.var(1, keepdims=True) + self.config["layer_norm_epsilon"])
        scaled = (state - state.mean(1, keepdims=True)) / spread * self._weights[f"{name}.weight"]
        return self._plus_bias(name, scaled)


_FAMILIES = {("llama", "silu"): _Llama, ("gpt2", "gelu_new"): _Gpt2}


def read_config(path: Path) -> dict[str, Any]:
    """Refuses a model that this file cannot run, before its weights are fetched."""
    config = json.loads(path.read_bytes())
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if _kind(config) not in _FAMILIES or rope.get("rope_type", rope.get("type")) not in (
        None,
        "default",
    ):
        raise YarbusError(f"it is no plain Llama or GPT-2 model ({config.get('model_type')})")
    return config


def load_transformer(config: dict[str, Any], path: Path) -> Transformer:
    import ml_dtypes  # noqa: F401  (gives NumPy bfloat16)
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        weights = {
            name.removeprefix("model.").removeprefix("transformer."): np.asarray(
                file.get_tensor(name), np.float32
            )
            for name in file.keys()  # noqa: SIM118
        }
    return _FAMILIES[_kind(config)](config, weights)


def _kind(config: dict[str, Any]) -> tuple[Any, Any]:
    return config.get("model_type"), config.get("hidden_act", config.get("activation_function"))


def _times(states: Floats, weights: Floats) -> Floats:
    return (weights @ states.T).T


def _heads(joined: Floats, size: int) -> Floats:
    return joined.reshape(len(joined), -1, size).transpose(1, 0, 2)


def _attend(queries: Floats, keys: Floats, values: Floats, blind: Floats) -> Floats:
    """Several heads of queries may share one head of keys and values."""
    _, count, size = queries.shape
    scores = queries.reshape(len(keys), -1, count, size) @ keys.transpose(0, 2, 1)[:, None]
    scores *= size**-0.5
    scores[..., -count:] += blind
    shares = np.exp(scores - scores.max(3, keepdims=True))
    mixed = shares @ values[:, None] / shares.sum(3, keepdims=True)
    return mixed.reshape(-1, count, size).transpose(1, 0, 2).reshape(count, -1)
