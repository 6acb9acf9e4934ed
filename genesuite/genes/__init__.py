"""Sequences, genetic codes and the gene record that every tool shares.

Coordinates are zero-based, half-open and on the forward strand unless a name says otherwise.
"""
