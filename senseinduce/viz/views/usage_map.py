"""The sampled usages as dots, near those that share their words."""

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import counted
from senseinduce.senses.word import Word
from senseinduce.viz.colours import colours_of
from senseinduce.viz.scene import Dots, Scene
from senseinduce.viz.views.parts import MOST_SENSES, Pill, captioned, hint_of, legend

_SIZE = np.array([560, 420])
_MOST_DOTS = 3000


def usage_map(word: Word) -> Scene:
    assert word.usages
    senses = word.senses[:MOST_SENSES]
    places = word.sense_of(word.usages.clusters[:_MOST_DOTS])
    is_shown = (places >= 0) & (places < len(senses))
    points, places = word.usages.points[:_MOST_DOTS][is_shown].astype(float), places[is_shown]
    points -= points.min(axis=0)
    points *= (_SIZE / np.maximum(points.max(axis=0), 1)).min()

    scene = Scene(f"The usages of {word.name}", colours_of(word))
    radius = float(np.clip(60 / len(points) ** 0.45, 2, 5))
    groups = [(sense, points[places == place]) for place, sense in enumerate(senses)]
    groups = [(sense, own) for sense, own in groups if len(own)]
    for sense, own in groups:
        dots = Dots(own, radius, scene.colours[sense.id].solid, 0.55)
        scene.add(dots, sense=sense.id, hint=hint_of(sense))
    taken: list[tuple[Array, Array]] = []
    for sense, own in groups:
        pill = Pill(sense.label.split(", ")[0], 11, is_hub=True)
        extent = np.array(pill.extent)
        spot = np.median(own, axis=0) - [0, 1.4 * extent[1] * (len(own) < 200)]
        while any((np.abs(spot - at) < (extent + size) / 2 + 2).all() for at, size in taken):
            spot[1] += 4
        taken.append((spot, extent))
        pill.add_to(scene, spot[0], spot[1], sense, hint_of(sense))
    legend(senses, scene, scene.bounds[2] + 30, 10)
    subject = f"{counted(len(points), 'usage')}, placed by their clusters and their words"
    return captioned(scene, word, subject)
