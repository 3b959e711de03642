"""Filters that clean wordfreq's English list, and words of care to promote in it.

These lists are model-labelled.
"""

import re

_SHORT = """a i ah am an as at be by do dr eh ex go ha he hi if in is it me mr ms my no of oh ok on
or ow ox pm so to tv uh uk um up us we"""
_VOWELLESS = "mr mrs ms dr pm tv hmm shh bbc dvd nhs phd"
_DEBRIS = """http https www com org html php jpg gif png amp nbsp url utm href n't dont im youre
cant ive didnt doesnt isnt wasnt wont thats theyre couldnt wouldnt shouldnt arent havent hasnt
werent hadnt aint whats theres hes shes youve youll youd theyve theyll weve itll heres whos"""
SHORT, VOWELLESS, DEBRIS = (frozenset(words.split()) for words in (_SHORT, _VOWELLESS, _DEBRIS))

CARE_FREQUENCY = 4e-5
"""About that of the 2,500th word."""
_CARE = """ache aches aching ambulance bathroom bedpan blanket blankets breathe breathing breathless
carer carers catheter choking commode constipated cough cramp cramps cushion dizzy doctor drool
elbow headache hoist hungry hurts inhaler itch itching itchy mask massage medication medicine mucus
nausea nauseous nebuliser nebulizer numb nurse painful painkiller painkillers phlegm pillow pillows
reposition saliva scratch shave shower sleepy sore spasm spasms splint straw suction swallow
tablets thirsty tired tissue toilet tracheostomy tracker uncomfortable urinal ventilator wheelchair
wipe"""
CARE = frozenset(_CARE.split())

_VOWEL = re.compile("[aeiouyàáâäèéêëìíîïòóôöùúûü]")
_ENDINGS = re.compile(r"[^']+(?:'(?:s|t|m|d|re|ve|ll|clock|am|all))?")


def is_word(word: str) -> bool:
    if len(word) <= 2:
        return word in SHORT
    if "'" in word and not (_ENDINGS.fullmatch(word) and (word[1] != "'" or word[0] in "ioy")):
        return False
    return word not in DEBRIS and (word in VOWELLESS or bool(_VOWEL.search(word)))
