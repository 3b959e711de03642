"""Where each public name comes from. Import them from `yarbus`."""

from .app.analysis.loading import load_trials as load_trials
from .app.analysis.study_api import evaluate_study as evaluate_study
from .app.analysis.study_api import infer_tasks as infer_tasks
from .app.analysis.study_api import train_study as train_study
from .app.formats.model_files import load_model as load_model
from .app.studies.folders import load_study as load_study
from .drivers.simulated.tracing import simulate_trial as simulate_trial
from .models.decoding.posterior import Posterior as Posterior
from .models.decoding.scenes import SceneInference as SceneInference
from .models.decoding.sentences import SentenceDecoder as SentenceDecoder
from .models.decoding.tasks import TaskInference as TaskInference
from .models.decoding.words import Decoder as Decoder
from .models.gaze.detecting import detect_fixations as detect_fixations
from .models.gaze.fixations import FixationDetector as FixationDetector
from .models.language.language_model import LanguageModel as LanguageModel
from .models.language.lexicon import Lexicon as Lexicon
from .models.model import Model as Model
from .stimuli.display import Item as Item
from .stimuli.errors import YarbusError as YarbusError
from .stimuli.gaze import Fixation as Fixation
from .stimuli.gaze import Sample as Sample
from .stimuli.keyboard import Keyboard as Keyboard
from .stimuli.keyboard import make_keyboard as make_keyboard
from .stimuli.screen import Box as Box
from .stimuli.study import Area as Area
from .stimuli.trial import Trial as Trial
