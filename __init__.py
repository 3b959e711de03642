"""Eye typing without dwelling, and task inference from eye movements.

The names in `__all__` are the public API, which later releases keep working. Everything in the
sub-packages is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import *  # noqa: F403

__all__ = [
    "Area",
    "Box",
    "Decoder",
    "Fixation",
    "FixationDetector",
    "Inference",
    "Item",
    "Keyboard",
    "LanguageModel",
    "Lexicon",
    "Model",
    "Posterior",
    "Sample",
    "SceneInference",
    "SentenceDecoder",
    "TaskClassifier",
    "TaskInference",
    "Trial",
    "YarbusError",
    "detect_fixations",
    "evaluate_study",
    "infer_tasks",
    "load_model",
    "load_scene_model",
    "load_study",
    "load_trials",
    "make_keyboard",
    "simulate_trial",
    "train_study",
    "trial_features",
]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line starts without waiting for NumPy.
    if name in __all__:
        return getattr(importlib.import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
