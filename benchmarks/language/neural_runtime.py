"""Our NumPy forward pass against Transformers on PyTorch: the same numbers, and the time a token.

    python -m benchmarks.language.neural_runtime NAME...

Needs `pip install torch transformers`, which Yarbus itself does not use. One thread each.
"""

import sys
import time

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from yarbus.models.language import hub
from yarbus.models.language.transformer import load_transformer, read_config

TOKENS = np.random.default_rng(0).integers(100, 5000, 80).tolist()
PRIMED = 60

torch.set_num_threads(1)
torch.set_grad_enabled(False)
for name in sys.argv[1:]:
    weights = hub.fetch(name, hub.WEIGHTS)
    ours = load_transformer(read_config(hub.fetch(name, hub.CONFIG)), weights)
    theirs = AutoModelForCausalLM.from_pretrained(weights.parent, dtype=torch.float32)
    _, memory = ours.read(TOKENS[:PRIMED], range(-1, PRIMED - 1), [])
    past = theirs(torch.tensor([TOKENS[:PRIMED]])).past_key_values
    gaps, times = [], []
    for token in TOKENS[PRIMED:]:
        start = time.process_time()
        state, memory = ours.read([token], [-1], memory)
        chances = ours.probabilities(state)[0]
        middle = time.process_time()
        expected = theirs(torch.tensor([[token]]), past_key_values=past).logits[0, 0].log_softmax(0)
        times.append((middle - start, time.process_time() - middle))
        gaps.append(np.abs(np.log(chances[:5000]) - expected[:5000].numpy()).max())
    numpy_ms, torch_ms = 1000 * np.median(times, 0)
    print(f"{name}: NumPy {numpy_ms:.0f} ms, PyTorch {torch_ms:.0f} ms a token; ", end="")
    print(f"log probabilities differ by {max(gaps):.0e} at most")
