"""Model folders with random weights, small enough for quick tests. A token is a character."""

import json

import numpy as np
from safetensors.numpy import save_file

CHARACTERS = ["<s>", *map(chr, range(32, 127)), "\n"]
CONFIGS = {
    "llama": {
        "hidden_act": "silu",
        "hidden_size": 16,
        "intermediate_size": 24,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "num_hidden_layers": 2,
        "rms_norm_eps": 1e-5,
        "rope_theta": 100.0,
        "tie_word_embeddings": True,
    },
    "gpt2": {
        "activation_function": "gelu_new",
        "layer_norm_epsilon": 1e-5,
        "n_embd": 16,
        "n_head": 4,
        "n_layer": 2,
    },
}
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
TOKENS = [*CHARACTERS, *(f" {letter}" for letter in LETTERS)]


def _shapes(family):
    if family == "llama":
        layer = {"input_layernorm": (16,), "post_attention_layernorm": (16,)}
        layer |= {f"self_attn.{its}_proj": (16 if its in "qo" else 8, 16) for its in "qkvo"}
        layer |= {"mlp.gate_proj": (24, 16), "mlp.up_proj": (24, 16), "mlp.down_proj": (16, 24)}
        shapes = {f"layers.{at}.{name}": its for at in range(2) for name, its in layer.items()}
        shapes |= {"embed_tokens": (len(TOKENS), 16), "norm": (16,)}
        return {f"model.{name}.weight": its for name, its in shapes.items()}
    layer = {"ln_1": (16,), "ln_2": (16,), "attn.c_attn": (16, 48), "attn.c_proj": (16, 16)}
    layer |= {"mlp.c_fc": (16, 64), "mlp.c_proj": (64, 16)}
    biased = {f"h.{at}.{name}": its for at in range(2) for name, its in layer.items()}
    biased["ln_f"] = (16,)
    shapes = {f"{name}.weight": its for name, its in biased.items()}
    shapes |= {f"{name}.bias": its[-1:] for name, its in biased.items()}
    return shapes | {"wte.weight": (len(TOKENS), 16), "wpe.weight": (1024, 16)}


def write_tiny_model(folder, family):
    config = {"model_type": family, "bos_token_id": 0, "vocab_size": len(TOKENS)} | CONFIGS[family]
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "BPE", "unk_token": "<s>", "merges": [[" ", letter] for letter in LETTERS]}
    model["vocab"] = {token: at for at, token in enumerate(TOKENS)}
    tokenizer = {"version": "1.0", "added_tokens": [], "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    chance = np.random.RandomState(0)  # its stream, unlike a Generator's, never changes
    weights = {name: chance.normal(0, 0.6, its) for name, its in _shapes(family).items()}
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    return folder
