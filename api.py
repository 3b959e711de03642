"""Where each public name comes from. Import them from `yarbus`."""

from .app.analysis.loading import load_trials as load_trials
from .app.formats.model_files import load_model as load_model
from .drivers.simulated.tracing import simulate_trial as simulate_trial
from .models.decoding.posterior import Posterior as Posterior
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
from .stimuli.trial import Trial as Trial
