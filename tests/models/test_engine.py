"""The prefix-tree pass, against enumeration and against hmmlearn."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hmmlearn import _hmmc
from scipy.special import logsumexp

from yarbus.models.hmm.beam import Beam, Emissions
from yarbus.models.hmm.chain import Chain
from yarbus.models.hmm.forward import Forward
from yarbus.models.hmm.topology import Moves, Topology
from yarbus.models.hmm.tree import Tree

WORDS = ["a", "ab", "abc", "aba", "ca", "cab", "b", "ab"]


def random_moves(rng):
    rows = rng.dirichlet(np.ones(3), 2)
    return Moves(tuple(rng.dirichlet([1, 1])), tuple(map(tuple, rows[:, :2])), tuple(rows[:, 2]))


def scenario(seed, steps):
    rng = np.random.default_rng(seed)
    by_letter = {"b": random_moves(rng)} if seed % 2 else {}
    first = tuple(rng.dirichlet([1, 1])) if seed % 3 else ()
    late = tuple(rng.dirichlet([1, 1])) if seed % 4 > 1 else ()
    topology = Topology(random_moves(rng), first, *rng.uniform(0.05, 0.4, 3), by_letter, late)
    tables = rng.normal(size=(steps, 3, 3))
    tables[:, 2] = tables[:, 2, :1]
    forward = Forward(Tree.of_words(WORDS, "abc"), topology)
    state = forward.start
    for table in tables:
        state = forward.step(state, table)
    return topology, tables, forward, state


def enumerate_paths(topology, word, tables):
    """Each path with its weight so far, and its chance of ending: from the definition alone."""
    after, last = "after", len(word) - 1

    def move(before, now):
        if before is None:
            start = {0: 1 - topology.skip_first, 1: topology.skip_first}.get(now[0], 0)
            first = (now[0] == 1 and topology.late) or topology.first
            return start and start * (first or topology.of(word[now[0]]).entry)[now[1]]
        if now == after:
            return topology.linger * finish(before)
        if before == after:
            return 0
        own = topology.of(word[before[0]])
        if now[0] == before[0]:
            return own.within[before[1]][now[1]]
        jump = {1: 1 - topology.skip, 2: topology.skip}.get(now[0] - before[0], 0)
        return own.leave[before[1]] * jump * topology.of(word[now[0]]).entry[now[1]]

    def finish(state):
        return 1 if state == after else (state[0] == last) * topology.of(word[-1]).leave[state[1]]

    states = [*itertools.product(range(len(word)), range(2)), after]
    for path in itertools.product(states, repeat=len(tables)):
        weight = math.prod(map(move, (None, *path), path))
        for state, table in zip(path, tables, strict=True):
            cell = (2, 0) if state == after else (state[1], "abc".index(word[state[0]]))
            weight *= math.exp(table[cell])
        yield [states.index(s) for s in path], weight, finish(path[-1]) * (1 - topology.linger)


def spread(chain, word, tables):
    return chain.spread(tables.transpose(1, 0, 2)[:, :, ["abc".index(letter) for letter in word]])


@pytest.mark.parametrize("seed", range(6))
def test_both_likelihoods_equal_brute_force(seed):
    topology, tables, forward, state = scenario(seed, 1 + seed % 4)
    scale = math.exp(state.log_evidence)
    for at, word in enumerate(WORDS):
        paths = list(enumerate_paths(topology, word, tables))
        assert forward.while_typing(state)[at] * scale == pytest.approx(sum(p[1] for p in paths))
        assert forward.if_ended(state)[at] * scale == pytest.approx(sum(p[1] * p[2] for p in paths))


@pytest.mark.parametrize("seed", range(4))
def test_a_long_trace_equals_hmmlearn(seed):
    topology, tables, forward, state = scenario(seed, 60)
    for at, word in enumerate(WORDS):
        chain = Chain(topology, word)
        _, lattice = _hmmc.forward_log(chain.start, chain.transitions, spread(chain, word, tables))
        ours = math.log(forward.if_ended(state)[at]) + state.log_evidence
        assert ours == pytest.approx(logsumexp(lattice[-1], b=chain.final), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_viterbi_and_smoothing_equal_brute_force(seed):
    topology, tables, _, _ = scenario(seed, 4)
    chain = Chain(topology, "cab")
    paths = [(path, weight * end) for path, weight, end in enumerate_paths(topology, "cab", tables)]
    total, expected = sum(weight for _, weight in paths), np.zeros((4, 7))
    for path, weight in paths:
        expected[range(4), path] += weight / total
    smoothed = chain.smooth(spread(chain, "cab", tables))
    assert smoothed.log_likelihood == pytest.approx(math.log(total))
    assert smoothed.states == pytest.approx(expected)
    assert chain.viterbi(spread(chain, "cab", tables)) == max(paths, key=lambda its: its[1])[0]


@pytest.mark.parametrize("seed", range(4))
def test_an_unpruned_beam_equals_a_forward_pass_from_each_start(seed):
    topology, tables, _, _ = scenario(seed, 6)
    topology = replace(topology, linger=0.0)
    tree = Tree.of_words(WORDS, "abc")
    tree.sort_ends()
    forward, beam = Forward(tree, topology), Beam(tree, topology, np.ones(len(WORDS)), 1, 1e9)
    first, late = (np.array([topology.opening(s, is_late) for s in "abc"]) for is_late in (0, 1))
    tokens, states, rng = beam.start, [], np.random.default_rng(seed)
    for now, table in enumerate(tables[:, :2]):
        log_late = rng.normal(size=(2, 3, 3))
        states = [*(forward.step(its, table) for its in states), forward.open(table, log_late)]
        emissions = Emissions(
            np.exp(table.T),
            np.exp(table.T) * first * (1 - topology.skip_first),
            np.exp(log_late.transpose(1, 2, 0)) * late * topology.skip_first,
        )
        tokens, _ = beam.step(tokens, now, emissions, np.zeros(now + 1), 10**6)
    starts, words, log_likelihoods = beam.ended(tokens)
    ours = np.zeros((len(tables), len(WORDS)))
    ours[starts, words] = np.exp(log_likelihoods)
    expected = [forward.if_ended(its) * math.exp(its.log_evidence) for its in states]
    assert ours == pytest.approx(np.array(expected))


def test_a_node_sums_the_words_below_it():
    tree = Tree.of_words(WORDS, "abc")
    expected = [sum(2**at for at, its in enumerate(WORDS) if its.startswith(w)) for w in WORDS]
    assert tree.below(2.0 ** np.arange(len(WORDS)))[tree.ends].tolist() == expected


def test_words_that_begin_alike_share_nodes():
    assert Tree.of_words(WORDS, "abc").size == len({w[:n] for w in WORDS for n in (1, 2, 3)})
