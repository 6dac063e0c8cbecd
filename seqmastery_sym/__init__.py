"""Bayesian sequential mastery testing, with derived formulas and proved decision tables.

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "errors": "InputError UnresolvedError",
    "numbers.value": "Value",
    "model.priors": "Beta Discrete Responses",
    "model.losses": "AverageLoss LinearLoss OgiveLoss ThresholdLoss",
    "model.problem": "Problem",
    "model.rule": "Rule",
    "solver.band": "solve",
    "solver.horizon": "horizon",
    "solver.recursion": "backward_induction recursion",
    "analysis.compound": "compound_binomial form_errors item_probabilities",
    "analysis.cost_region": "cost_region",
    "analysis.cutoffs": "cutoff",
    "analysis.evaluation": "evaluate",
    "analysis.fitting": "score_distribution",
    "analysis.no_prior": "minimax",
    "analysis.rivals": "Sprt compare curtailed_rule fixed_rule",
    "analysis.scores": "Scores",
    "analysis.sensitivity": "robustness",
    "analysis.uncertainty": "bootstrap_cutoffs cutoff_map",
    "files.printed": "paper printed_table",
    "files.problem_file": "dumps example load loads",
    "files.score_file": "read_scores",
    "files.tasks": "fit read_table replay verify",
    "show.layouts": "to_csv",
    "show.style": "COLOURS use_style",
    "symbolic.catalogue": "derive",
    "symbolic.rules": "derive_rule",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"{__name__}.{_HOME[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
