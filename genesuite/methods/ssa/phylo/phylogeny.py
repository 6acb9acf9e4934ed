"""A tree for an alignment: neighbour joining, then branch lengths by maximum likelihood."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.genes.tree import DIGITS, Branch, Tree
from genesuite.methods.ssa.phylo.pruning import kimura, reconstruct

LONGEST = 2.0  # changes per site; longer branches all look alike
MOST_ROUNDS, TOLERANCE = 12, 0.003  # the fit ends when lengths move by this share of their sum
FIRST_LENGTH, LEAST_FIRST_LENGTH = 0.02, 1e-4  # from which the fit begins
USUAL_TRANSITIONS, TRANSITIONS_RANGE = 0.6, (0.1, 0.95)  # their share of all changes
LEAST_UNCHANGED = 0.05  # bounds the logarithms in Kimura's distance, for saturated branches
FEWEST_SHARED = 50  # bases that two rows need in common to have a distance
BLOCK = 4096  # patterns that are compared at once
FITTED_CELLS = 3_000_000  # sites times nodes; enough to fit a few parameters


@dataclass(frozen=True, eq=False)
class Phylogeny:
    tree: Tree  # with lengths in changes per site
    transitions: float  # their share of all changes

    def branches(self) -> Floats:
        length = self.tree.length
        return kimura(length * self.transitions, length * (1 - self.transitions))


def patterns(cells: Bases) -> tuple[Bases, Ints]:
    """The distinct columns as [pattern, row], with gaps as N, and the pattern of each column."""
    columns = np.ascontiguousarray(np.minimum(cells, N).T)
    whole = columns.view(f"V{len(cells)}").ravel()
    _, first, pattern = np.unique(whole, return_index=True, return_inverse=True)
    return columns[first], pattern


def sampling_step(n_cells: int) -> int:
    """From one site to the next of a sample that is large enough and meets every codon position."""
    step = -(-n_cells // FITTED_CELLS)
    return step + (step % 3 == 0)


def estimate(cells: Bases, given: Tree | None) -> Phylogeny:
    """Fill in what the given tree lacks.

    Given lengths keep their proportions, but are scaled to the fitted total: they may be in
    years, or in changes per genome.
    """
    if given and given.has_lengths:
        cells = cells[:, :: sampling_step(cells.shape[1] * len(given))]
    columns, pattern = patterns(cells)
    repeats = np.bincount(pattern).astype(float)
    if given is None:
        return fit_lengths(neighbour_joining(distances(columns, repeats)), columns, repeats)
    fitted = fit_lengths(given.with_lengths(np.full(len(given), FIRST_LENGTH)), columns, repeats)
    if len(given) == 1 or not given.has_lengths:
        return fitted
    scale = fitted.tree.length.sum() / given.length.sum()
    return Phylogeny(given.with_lengths(given.length * scale), fitted.transitions)


def fit_lengths(tree: Tree, columns: Bases, repeats: Floats) -> Phylogeny:
    """Expectation maximisation, from the tree's own lengths."""
    found = Phylogeny(tree.with_lengths(tree.length.clip(LEAST_FIRST_LENGTH)), USUAL_TRANSITIONS)
    cells = np.ascontiguousarray(columns.T)
    for _ in range(MOST_ROUNDS):
        counts = reconstruct(found.tree, cells, repeats, found.branches())[1]
        sites = counts.sum(axis=1)
        _, within, across = counts.T / sites.clip(1)
        transversions = -np.log((1 - 2 * across).clip(LEAST_UNCHANGED)) / 2
        length = transversions / 2 - np.log((1 - 2 * within - across).clip(LEAST_UNCHANGED)) / 2
        # One more change, of the usual kinds, settles the share where nothing has changed.
        share = 1 - (transversions @ sites + 1 - USUAL_TRANSITIONS) / (length @ sites + 1)
        moved = abs(length - found.tree.length).sum()
        found = Phylogeny(
            tree.with_lengths(length.round(DIGITS)), float(np.clip(share, *TRANSITIONS_RANGE))
        )
        if moved <= TOLERANCE * length.sum() + 1e-6:
            break
    return found


def distances(columns: Bases, repeats: Floats) -> Floats:
    """Jukes and Cantor's distance between each two rows, over the bases that both have."""
    size = columns.shape[1]
    same, shared = np.zeros((2, size, size))
    for first in range(0, len(columns), BLOCK):
        block = columns[first : first + BLOCK]
        weight = repeats[first : first + BLOCK, None].astype(np.float32)  # exact, and twice as fast
        for total, mask in (shared, block < N), *((same, block == base) for base in range(N)):
            total += (mask * weight).T @ mask.astype(np.float32)
    unlike = (shared - same) / shared.clip(1)
    distance: Floats = (-0.75 * np.log((1 - unlike / 0.75).clip(1e-3))).clip(0, LONGEST)
    # Partial rows that hardly meet are as far apart as the shortest way over a third.
    unknown = (shared < min(FEWEST_SHARED, shared.max() / 2)) & ~np.eye(size, dtype=bool)
    distance[unknown] = LONGEST
    for row in np.flatnonzero(unknown.any(axis=1)):
        distance[row, unknown[row]] = (distance[row] + distance[unknown[row]]).min(axis=1)
    return np.minimum(distance, distance.T)


def neighbour_joining(distance: Floats) -> Tree:
    """Saitou and Nei's method. No length is zero, so that fitting can still part the rows."""
    n_rows = len(distance)
    distance, nodes = distance.copy(), list(range(n_rows))
    branches: list[Branch] = []
    for size in range(n_rows, 2, -1):
        live = distance[:size, :size]
        reach = live.sum(axis=1) / (size - 2)
        criterion = live - reach - reach[:, None]
        np.fill_diagonal(criterion, np.inf)
        i, j = sorted(divmod(int(criterion.argmin()), size))
        joint, between, lean = 2 * n_rows - size, live[i, j], reach[i] - reach[j]
        branches += [
            (joint, nodes[i], (between + lean) / 2),
            (joint, nodes[j], (between - lean) / 2),
        ]
        live[i] = live[:, i] = (live[i] + live[j] - between) / 2
        live[j] = live[:, j] = live[-1].copy()
        live[i, i] = live[j, j] = 0
        nodes[i], nodes[j] = joint, nodes[size - 1]
    if n_rows > 1:
        branches.append((nodes[0], nodes[1], distance[0, 1]))
    return Tree.of(n_rows, [(a, b, max(length, 1e-6)) for a, b, length in branches])
