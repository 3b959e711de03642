"""Where each public name comes from. Import them from `yarbus`."""

from typing import TYPE_CHECKING, Any

from .app.analysis.loading import load_trials as load_trials
from .app.analysis.tasks.api import evaluate_study as evaluate_study
from .app.analysis.tasks.api import infer_tasks as infer_tasks
from .app.analysis.tasks.api import train_study as train_study
from .app.analysis.tasks.api import trial_features as trial_features
from .app.formats.model_files import load_model as load_model
from .app.formats.model_files import load_scene_model as load_scene_model
from .app.studies.folders import load_study as load_study
from .drivers.simulated.tracing import simulate_trial as simulate_trial
from .models.gaze.detecting import detect_fixations as detect_fixations
from .models.gaze.fixations import FixationDetector as FixationDetector
from .models.language.language_model import LanguageModel as LanguageModel
from .models.language.lexicon import Lexicon as Lexicon
from .models.sentences.decoder import SentenceDecoder as SentenceDecoder
from .models.tasks.inference import Inference as Inference
from .models.tasks.objects import TaskInference as TaskInference
from .models.tasks.pictures import SceneInference as SceneInference
from .models.words.decoder import Decoder as Decoder
from .models.words.model import Model as Model
from .models.words.posterior import Posterior as Posterior
from .stimuli.display import Item as Item
from .stimuli.errors import YarbusError as YarbusError
from .stimuli.gaze import Fixation as Fixation
from .stimuli.gaze import Sample as Sample
from .stimuli.keyboard import Keyboard as Keyboard
from .stimuli.keyboard import make_keyboard as make_keyboard
from .stimuli.screen import Box as Box
from .stimuli.study import Area as Area
from .stimuli.trial import Trial as Trial

if TYPE_CHECKING:
    from .app.analysis.tasks.classifier import TaskClassifier as TaskClassifier


def __getattr__(name: str) -> Any:
    if name != "TaskClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # scikit-learn takes a second to import, which no other name should cost.
    from .app.analysis.tasks.classifier import TaskClassifier

    return TaskClassifier
