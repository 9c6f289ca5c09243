"""An order of the samples in which like profiles stand together."""

from dataclasses import dataclass

import numpy as np

from cnvcore.model import Floats, Positions

MOST_LEAVES = 2000
"""A tree's memory grows with the square of its leaves. Further samples stand beside the leaf that is most like them."""


@dataclass(frozen=True, slots=True)
class Tree:
    order: Positions
    branches: Floats
    """For each join, four corners: each one's height from 0 to 1, and its place along the ordered samples."""


def cluster_groups(profiles: Floats, member: Positions) -> Tree:
    """Ward's clustering within each group, with the groups one after another."""
    orders, branches, before = [], [np.zeros((0, 4, 2))], 0
    for group in np.unique(member):
        rows = np.flatnonzero(member == group)
        tree = _cluster(profiles[rows])
        orders.append(rows[tree.order])
        branches.append(tree.branches + np.array([0, before]))
        before += len(rows)
    joined = np.concatenate(branches)
    return Tree(np.concatenate(orders), joined / [joined[:, :, 0].max(initial=0) or 1, 1])


def _cluster(profiles: Floats) -> Tree:
    from scipy.cluster import hierarchy, vq

    if len(profiles) < 2:
        return Tree(np.arange(len(profiles)), np.zeros((0, 4, 2)))
    count = min(len(profiles), MOST_LEAVES)
    leaves = np.arange(count) * len(profiles) // count
    joins = hierarchy.linkage(profiles[leaves], "ward")
    leaf = vq.vq(profiles.astype(np.float32), profiles[leaves].astype(np.float32))[0]
    leaf[leaves] = np.arange(count)
    rank = np.argsort(hierarchy.leaves_list(joins))
    sizes = np.bincount(rank[leaf], minlength=count)
    places = (np.cumsum(sizes) - sizes / 2)[rank].tolist()
    children = joins[:, :2].astype(np.intp)
    for left, right in children.tolist():
        places.append((places[left] + places[right]) / 2)
    heights = np.append(np.zeros(count), joins[:, 2])[children]
    corners = np.column_stack((heights[:, 0], joins[:, 2], joins[:, 2], heights[:, 1]))
    return Tree(
        np.argsort(rank[leaf], kind="stable"), np.dstack((corners, np.array(places)[children[:, [0, 0, 1, 1]]]))
    )
