"""Packing labels into regions, and regions around a centre. Nothing overlaps; nothing is random.

A region is convex, and is held as its *reach*: how far it extends in each of some directions.
Two regions are apart if, in some direction, their centres are further than their reaches.
"""

import numpy as np

from senseinduce.runtime.arrays import Array

_SIDES = 36
_ANGLES = np.arange(_SIDES) * 2 * np.pi / _SIDES
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SMOOTHING = np.exp(14 * np.cos(_ANGLES[:, None] - _ANGLES))
_SMOOTHING /= _SMOOTHING.sum(axis=1, keepdims=True)
_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]) / 2
_ALONG = np.linspace(-1, 1, 7)
_BESIDE = np.vstack(
    [np.column_stack([_ALONG, np.full(7, side)]) for side in (-1, 1)]
    + [np.column_stack([np.full(3, side), _ALONG[2:5]]) for side in (-1, 1)]
)
_STOPS = np.linspace(0, 1, 24)[:, None]
_FLAT = np.array([1, 1.75])  # words are wide, and so should their heap be
_LANDSCAPE = np.array([1.2, 1])


def pack(sizes: Array, similarities: Array, gap: float, width: float = np.inf) -> Array:
    """[box, xy] Centres for boxes: each touches an earlier one, near the origin and its like."""
    centres = np.zeros((len(sizes), 2))
    for box in range(1, len(sizes)):
        earlier = centres[:box]
        clearances = (sizes[:box] + sizes[box]) / 2 + gap
        spots = (earlier[:, None] + _BESIDE * clearances[:, None]).reshape(-1, 2)
        spots = np.vstack([spots, [0, (earlier + clearances)[:, 1].max()]])  # always free
        across, down = (np.abs(spots[:, axis, None] - earlier[:, axis]) for axis in (0, 1))
        is_free = ((across >= clearances[:, 0] - 1e-6) | (down >= clearances[:, 1] - 1e-6)).all(1)
        is_free &= np.abs(spots[:, 0]) <= max(width - sizes[box, 0], 0) / 2
        pulls = similarities[box, :box] / max(similarities[box, :box].sum(), 1e-9)
        costs = np.hypot(*(spots * _FLAT).T) + 0.7 * np.hypot(across, down) @ pulls
        centres[box] = spots[np.where(is_free, costs, np.inf).round(3).argmin()]
    return centres


def is_blocked(centres: Array, sizes: Array, a: int, b: int) -> bool:
    """Whether the line between the centres of two boxes touches a third."""
    points = centres[a] + _STOPS * (centres[b] - centres[a])
    is_touched = (np.abs(points[:, None] - centres) < sizes / 2 + 1).all(axis=2).any(axis=0)
    return bool(is_touched.sum() > 2)


def reach_of(centres: Array, sizes: Array, padding: float) -> Array:
    """The rounded region around boxes."""
    corners = (centres[:, None] + _CORNERS * sizes[:, None]).reshape(-1, 2)
    tight = (corners @ _DIRECTIONS.T).max(axis=0)
    smooth = _SMOOTHING @ tight
    return np.asarray(smooth + (tight - smooth).max() + padding)


def outline(reach: Array, centre: Array) -> tuple[str, Array]:
    """A region's edge, as a curve's commands and points."""
    step = 2 * np.pi / _SIDES
    sideways = (np.roll(reach, -1) - reach * np.cos(step)) / np.sin(step)
    corners = reach[:, None] * _DIRECTIONS + sideways[:, None] * _DIRECTIONS[:, ::-1] * [-1, 1]
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    points = np.vstack([middles[-1], np.stack([corners, middles], axis=1).reshape(-1, 2)])
    return "M" + "Q" * _SIDES + "Z", points + centre


def arrange(reaches: list[Array], core: float, gap: float) -> Array:
    """[region, xy] Centres for regions, clockwise around a disc of radius `core`.

    Each has a sector in proportion to its size, and the ring widens until none overlaps.
    Then each in turn slides toward the centre as far as it can without covering another's ray.
    """
    forward = np.array(reaches)
    opposite = np.roll(forward, _SIDES // 2, axis=1)
    needed = forward[:, None] + opposite + gap  # [from, to, direction]
    needed[np.diag_indices(len(forward))] = -np.inf
    girths = forward.mean(axis=1)
    turns = (np.cumsum(girths) - girths / 2 - girths[0] / 2) / girths.sum()
    ellipse = -_DIRECTIONS * _LANDSCAPE  # from the left, where reading starts
    arcs = np.cumsum([0, *np.hypot(*np.diff(ellipse, axis=0, append=ellipse[:1]).T)])
    turns += 0.07 * (len(forward) > 2)
    rays = np.column_stack(
        [np.interp(turns, arcs[:-1] / arcs[-1], axis, period=1) for axis in ellipse.T]
    )
    along = rays @ _DIRECTIONS.T  # [region, direction]

    def least_scale(lengths: Array, rates: Array) -> Array:
        return np.asarray(np.where(rates > 1e-9, lengths / np.maximum(rates, 1e-9), np.inf).min(-1))

    nearest = np.maximum(
        least_scale(opposite + core, along), _clear_of_rays(forward + 1.4 * gap, rays)
    )
    ring = least_scale(needed, along - along[:, None])[~np.eye(len(forward), dtype=bool)]
    radii = np.full(len(forward), max(nearest.max(), ring.max(initial=0)))
    for share in (0.1, 0.15, 0.2, 0.3, 0.5, 1):  # a little at a time, so that all get their turn
        for region in range(len(forward)):
            trials = radii[region] - np.linspace(0, share, 9) * (radii[region] - nearest[region])
            offsets = trials[:, None, None] * along[region] - radii[:, None] * along
            is_clear = (offsets >= needed[:, region] - 1e-6).any(axis=2).all(axis=1)
            radii[region] = trials[max(np.cumprod(is_clear).sum() - 1, 0)]
    return np.asarray(rays * radii[:, None])


def _clear_of_rays(reaches: Array, rays: Array) -> Array:
    """[region] How far out along its reach ray it must stand to leave the others in sight."""
    angles = np.arctan2(rays[:, 1], rays[:, 0])
    turns = angles - angles[:, None]  # [region, other]
    normals = angles + np.sign(np.sin(turns)) * np.pi / 2
    needed = [
        np.interp(to, _ANGLES, reach, period=2 * np.pi)
        for to, reach in zip(normals, reaches, strict=True)
    ]
    rates = np.abs(np.sin(turns)) * np.hypot(*rays.T)[:, None]
    is_near = (np.cos(turns) > 0.5) & (turns != 0)
    return np.asarray((np.array(needed) * is_near / np.maximum(rates, 1e-9)).max(axis=1))
