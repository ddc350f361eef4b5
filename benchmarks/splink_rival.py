"""Splink on a set of records, trained without labels: `python -m benchmarks.splink_rival CRAWL OUTPUT.csv`.

This is one quickly built set-up, with columns mapped by their names. An expert would get more from Splink.
The output has each page's cluster at several thresholds. The time printed is up to the first of them.
"""

import csv
import json
import logging
import re
import sys
import time
from pathlib import Path
from typing import Any

import pandas
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

THRESHOLDS = (0.9, 0.5, 0.7, 0.99, 0.999, 0.9999)
COLUMNS = {
    "part": ("mpn", "manufacturer part number", "part number", "part", "product number mpn"),
    "model": ("model", "product model", "model name", "model number", "model id"),
}


def columns(record: dict[str, Any]) -> dict[str, Any]:
    title, fields = record["title"].lower(), record["spec"]
    words = [re.sub(r"[\W_]", "", word) for word in title.split()]
    codes = [word for word in words if len(word) > 2 and re.search(r"^[a-z].*\d|\d{5}", word)]
    mapped = {
        column: next((re.sub(r"[\W_]", "", str(fields[name]).lower()) for name in names if name in fields), "") or None
        for column, names in COLUMNS.items()
    }
    brand, code = words[0] if words else None, codes[0] if codes else None
    return {"unique_id": record["id"], "title": title, "brand": brand, "code": code, **mapped}


def main(crawl: Path, output: Path) -> None:
    logging.disable(logging.WARNING)
    lines = (line for file in sorted(crawl.glob("*.jsonl")) for line in file.read_bytes().splitlines())
    frame = pandas.DataFrame([columns(json.loads(line)) for line in lines]).dropna(axis=1, how="all")
    keys = [column for column in ("code", "part", "model") if column in frame]
    settings = SettingsCreator(
        link_type="dedupe_only",
        blocking_rules_to_generate_predictions=[block_on(key) for key in keys],
        comparisons=[
            compare.JaroWinklerAtThresholds("title", [0.9, 0.8, 0.7]),
            *(compare.ExactMatch(key).configure(term_frequency_adjustments=True) for key in ("brand", *keys)),
        ],
    )
    database = DuckDBAPI()
    linker = Linker(database.register(frame), settings)
    linker.training.estimate_probability_two_random_records_match([block_on("code", "brand")], recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for rule in (block_on("code"), block_on(keys[-1] if len(keys) > 1 else "brand")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict(threshold_match_probability=min(THRESHOLDS))
    clusters = []
    for threshold in THRESHOLDS:
        table: Any = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
        found = table.as_pandas_dataframe()
        clusters.append(dict(zip(found["unique_id"], found["cluster_id"], strict=True)))
        if threshold == THRESHOLDS[0]:
            print(f"cpu {time.process_time():.2f}")
    with output.open("w", encoding="utf-8", newline="") as file:
        rows = ([page, *(found[page] for found in clusters)] for page in frame["unique_id"])
        csv.writer(file).writerows([["page", *THRESHOLDS], *rows])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
