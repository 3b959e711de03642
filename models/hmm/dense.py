"""The forward and backward recursions of HMMs whose transitions are a dense matrix.

Time is the first axis and the states are the last. Any axes between them hold more traces, or more
HMMs, which then advance together.
"""

import numpy as np

from .topology import Array


def forward_pass(predicted: Array, transitions: Array, emissions: Array) -> tuple[Array, Array]:
    """The filtered states, and each observation's likelihood given those before it.

    `predicted` is the distribution of the first state. The likelihoods keep a last axis of 1, and
    are 0 or NaN once no path explains the trace.
    """
    alpha, scales = np.empty(emissions.shape), np.empty((*emissions.shape[:-1], 1))
    with np.errstate(invalid="ignore"):
        for t, emission in enumerate(emissions):
            joint = predicted * emission
            scales[t] = scale = joint.sum(-1, keepdims=True)
            alpha[t] = filtered = joint / scale
            predicted = filtered @ transitions
    return alpha, scales


def backward_pass(
    alpha: Array, transitions: Array, scaled_emissions: Array, ending: Array | float = 1.0
) -> tuple[Array, Array]:
    """The smoothed states, and the expected count of each transition, for traces of one HMM.

    `scaled_emissions` are divided by the likelihoods that `forward_pass` gave.
    """
    beta, size = np.empty_like(alpha), len(transitions)
    beta[-1] = ending
    for t in range(len(alpha) - 1, 0, -1):
        # A state that cannot be reached may grow without bound, so keep it at nought.
        beta[t] *= alpha[t] > 1e-150
        beta[t - 1] = (beta[t] * scaled_emissions[t]) @ transitions.T
    onward = (beta[1:] * scaled_emissions[1:]).reshape(-1, size)
    return alpha * beta, transitions * (alpha[:-1].reshape(-1, size).T @ onward)
