"""report.json: the result in figures, for scripts."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tpc_gui import __version__
from tpc_gui.analysis.diagnostics.quantities import diagnose
from tpc_gui.analysis.pipeline import Pipeline
from tpc_gui.analysis.state import Analysis
from tpc_gui.core.picks import Pick
from tpc_gui.core.progress import Progress

SCORES = ("ari", "nmi", "pair_error", "precision", "recall", "z_error")


def write_summary(figures: dict[str, Any], path: Path) -> None:
    text = json.dumps(figures, indent=2)
    path.write_text(f"{text}\n", encoding="utf-8")


def summary(pipeline: Pipeline, analysis: Analysis, progress: Progress) -> dict[str, Any]:
    groups = pipeline.groups(analysis, progress)
    clustering = groups.clustering
    diagnostics = diagnose(pipeline, analysis, progress)
    scores, check, shares = diagnostics.scores, diagnostics.check, diagnostics.shares
    figures = {
        "version": __version__,
        "data": analysis.dataset.name,
        "n": analysis.dataset.n,
        "m": len(clustering.sample),
        "s": clustering.s,
        "answers": len(analysis.replies) + len(analysis.log.inner_replies),
        "simulated": sum(answer.origin == "simulated" for answer in analysis.replies),
        "picks": sum(isinstance(reply, Pick) for reply in analysis.replies),
        "tags": analysis.log.tags,
        "names": analysis.log.names,
        "corrections": analysis.log.corrections,
        "overruled": len(clustering.overruled),
        "clusters": clustering.count,
        "provisional": clustering.provisional,
        **({name: getattr(scores, name) for name in SCORES} if scores else {}),
        "cluster_names": [groups.export_names[cluster] for cluster in groups.order],
        "cluster_sizes": clustering.sizes[groups.order].tolist(),
        "cluster_colours": [groups.colours[cluster] for cluster in groups.order],
        "empty_groups": [group.name for group in groups.empty],
        "set_aside": groups.aside,
        "kernel": clustering.kernel,
        "completion": clustering.completion,
        "settings": asdict(analysis.settings),
        "findings": [
            {"level": x.level, "headline": x.headline, "advice": x.advice}
            for x in diagnostics.findings
        ],
        "check": check and {**asdict(check.count), "stale": check.stale},
        "cluster_figures": shares and [asdict(shares.groups[cluster]) for cluster in groups.order],
        "diagnostics": {quantity.key: quantity.value for quantity in diagnostics.quantities},
    }
    return _plain(figures)


def _plain(value: Any) -> Any:
    """Strict JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value
