"""Keeping the senses that a corpus shows by itself, when a background lends its word space.

To a general corpus, all of a special one is much alike: *future* and *futures* are both finance.
"""

from dataclasses import replace

import numpy as np

from senseinduce.methods.base import Job
from senseinduce.methods.shared.describe import Induced


def with_own_senses(lent: Induced, own: Induced, job: Job) -> Induced:
    """Part each sense of `lent` that holds most of two or more senses of `own`."""
    alone = replace(job, background=job.index)
    senses = own.model.predict(own.senses, job.contexts, alone.space).senses
    clusters = lent.model.predict(lent.senses, job.contexts, job.space).clusters
    is_tagged = (senses >= 0) & (clusters >= 0)
    shared = np.zeros((len(lent.groups), len(own.senses)))  # [cluster, own sense]
    np.add.at(shared, (clusters[is_tagged], senses[is_tagged]), 1)
    homes = np.argmax([shared[list(group)].sum(axis=0) for group in lent.senses], axis=0)
    groups = lent.groups.copy()
    for sense, group in enumerate(map(list, lent.senses)):
        if len(rivals := np.flatnonzero(homes == sense)) > 1:
            groups[group] = groups.max() + 1 + shared[group][:, rivals].argmax(axis=1)
    return replace(lent, groups=groups)
