"""Encoders turn contexts into features. A new one takes one file, and one line in a table here.

Inventories store these names, so they never change.
"""

from senseinduce.runtime.settings import Registry
lazy from senseinduce.models.encoders.base import Encoder

# Every method that clusters usages can take any of these.
DENSE = {
    "vectors": "vectors:VectorEncoder",
    "second-order": "second_order:SecondOrderEncoder",
    "language-model": "substitutes:SubstituteEncoder",
}
_OTHERS = {
    "words": "collocations:WordEncoder",
    "evidence": "collocations:CollocationEncoder",
    "substitutes": "first_substitutes:FirstSubstituteEncoder",
    "translated": "translated:TranslatedEncoder",
}
ENCODERS: Registry[Encoder] = Registry("encoder", __name__, DENSE | _OTHERS)
