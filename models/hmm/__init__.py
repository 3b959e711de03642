"""The HMM engine behind every model: a topology, a table of emissions, and a forward step.

A hypothesis is a sequence of symbols, such as a word's letters or a task's index.
"""
