"""The word usage graphs, as labelled usages."""

import polars as pl

import senseinduce as si


def graph_usages(folder):
    """Those that their graph calls noise are left out."""
    for uses in sorted(folder.glob("data/*/uses.*")):
        [clusters] = (folder / "clusters" / "opt").glob(f"{uses.parent.name}.*")
        rows, gold = (
            pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False, glob=False)
            for path in (uses, clusters)
        )
        labelled = rows.join(gold, "identifier", maintain_order="left").filter(pl.col.cluster != "-1")
        for row in labelled.iter_rows(named=True):
            start, end = map(int, row["indexes_target_token"].split(":"))
            lemma, senses = row["lemma"].partition("_")[0], {row["cluster"]: 1.0}
            where = {"start": start, "end": end, "row": {"senses": senses}}
            yield si.Usage(lemma, row["context"], row["identifier"], **where)
