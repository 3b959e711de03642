"""Writes models/language/data/spellings: the capitals, ß and elisions that wordfreq folds away.

    pip install spacy-lookups-data
    python -m tools.build_spellings /usr/share [LANGUAGE ...]

It needs Debian's hunspell, wamerican, wbritish and the dictionaries in `DICTIONARIES`. Those that
are offered only under the GPL or LGPL are left out. The word lists here are model-labelled.
"""

import gzip
import itertools
import json
import math
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from babel import Locale

from yarbus.models.language import english, wordlist
from yarbus.models.language.script import DATA, LANGUAGES, Script, script_for

DICTIONARIES = {
    "da": ("da_DK", "Stavekontrolden", "MPL 1.1"),
    "el": ("el_GR", "the Greek Hunspell dictionary", "MPL 1.1"),
    "es": ("es_ES", "RLA-ES", "MPL 1.1"),
    "fr": ("fr", "Grammalecte's dictionary", "MPL 2.0"),
    "hu": ("hu_HU", "Magyar Ispell", "MPL 2.0"),
    "lt": ("lt_LT", "ispell-lt", "BSD 3-clause"),
    "nl": ("nl", "OpenTaal", "CC BY 3.0"),
    "pl": ("pl_PL", "sjp.pl", "Apache 2.0"),
    "pt": ("pt_BR", "VERO", "MPL"),
    "ro": ("ro_RO", "Rospell", "MPL 1.1"),
    "ru": ("ru_RU", "Alexander Lebedev's dictionary", "BSD"),
    "sk": ("sk_SK", "sk-spell", "MPL 1.1"),
    "tr": ("tr_TR", "the Turkish Hunspell dictionary", "MPL 2.0"),
    "uk": ("uk_UA", "the Ukrainian Hunspell dictionary", "MPL 1.1"),
}
ALWAYS = {
    "en": "I I'm I'll I've I'd OK TV Mr Mrs Ms Dr January February April June July August Easter",
    "de": "Weg Arm Essen Leben Dank",
}
NEVER = {
    "en": """nah duke dean god lord mum mom dad hi hey hello pm am ah oh ha ow ex eh um uh ox
    internet wifi email""",
    "de": """hallo danke nein außerdem tschüss tschüs hi hey ok okay ach oh na naja zudem dennoch
    desweiteren ferner daraufhin herzlichen sorry wow hm hmm tja aha bitte achso ups hach juhu
    hoffentlich anschließend insofern nunja klingt sag schau guck hör komm lass wieso weshalb""",
}
"""Words that begin so many sentences, or so many names, that the counts mislead."""

_FUNCTION = (
    "et|ou|où|à|au|aux|avec|après|avant|alors|aussi|ainsi|encore|entre|il|ils|elles?|une?|on"
)
ELISIONS = {
    "fr": {
        "c'": (r"est|étai(en)?t|en", ""),
        "j'": (r"ai|en|y|.*(e|ai|ais|is|ds|ts|rs|ens)", _FUNCTION + "|.*(ique|ire|ère|ée|ce|tre)"),
        "n'": (r".+", _FUNCTION),
        "m'": (r".+", _FUNCTION),
        "t'": (r".+", _FUNCTION),
        "s'": (r".+", _FUNCTION.replace("|il|ils", "") + "|a|ai|as|avait|ont|été"),
        "qu'": (r"[ie]ls?|elles?|on|une?|à|en|est|au|aux|avec|il|ils|y|a|avant|après|as|ici", ""),
        "l'": (r".+", _FUNCTION.replace("|une?|on", "") + "|en|y"),
        "d'": (r".+", "et|ou|à|au|aux|avec|il|ils|on|a|ai|as|est|es|ont|était|avait|alors"),
    },
    "it": {
        "c'": (r"è|era|erano|entra|entrano|eri|ero|ho|ha|hai", ""),
        "l'": (r".*[aeoà]|hai|ho", "e|a|o|ed|anche|ancora|all[aeo]|una|uno|oppure|invece|essere"),
        "d'": (r"accordo|acqua|oro|amore|italia|estate|inverno|arte|ora|aria|altra|altronde", ""),
        "un'": (r".{2,}(a|ione|à)", "alla|ancora|allora|una|era|aveva|abbia"),
    },
    "ca": {
        "l'": (r".+", "i|a|o|al|als|el|els|en|amb|una|uns|unes|és|es|això|ara|aquests?|aquesta"),
        "d'": (r".+", "i|a|o|al|als|el|els|en|amb|és|es|ha|han|he|hi|ho|està|era|havia"),
        **dict.fromkeys(
            ("m'", "t'", "s'", "n'"),
            (r"h(e|a|as|an|em|eu|o|i|av.+|aur.+)|agrad.+|estim.+|ajud.+|acab.+|entén", ""),
        ),
    },
}
"""For each elided word, the words that may follow it, and those of them that do not."""
COMMONEST = {
    "fr": """c'est c'était j'ai j'aime j'avais j'étais j'en j'aimerais j'espère j'arrive j'aurais
    n'est n'a n'ai n'y n'ont n'était n'en n'as m'a m'en m'as m'aider m'appelle
    t'as t'aime t'es t'en s'est
    s'il s'en s'agit qu'il qu'on qu'elle qu'est qu'un qu'ils qu'une l'a l'autre l'ai l'eau l'heure
    l'air l'homme l'année l'un l'on d'un d'une d'autres d'être d'accord d'avoir d'eau d'abord""",
    "it": "c'è c'era l'ho l'ha l'altro l'anno l'acqua l'ora d'accordo un'altra un'ora un'idea",
    "ca": "l'any l'altre l'aigua l'hora d'un d'una d'aquest d'acord m'ha m'agrada t'he s'ha n'hi",
}
"""In order, for each elided word. They take most of its frequency, by Zipf's law."""
COMMONEST_SHARE, MOST_WEIGHT = 0.7, 3e-4
NEVER_ELIDED = "oui|ah|oh|eh|ok|assez|enfin|ensuite|également|autant|ayant|étant|aucune?|unis|in|of"
VOWEL = re.compile("[aeiouhyàâèéêîíòóôœú]")
ALONE_SHARE = 0.03
"""An elided word keeps this much by itself, to be traced before any other word."""
LEAST_FREQUENCY = 4e-7

Lines = dict[str, tuple[str, float | None]]
"""For a word in lower case: its spelling, and its frequency if that is not wordfreq's."""


def accepted(words: Iterable[str], language: str, share: Path) -> set[str]:
    words, path = list(words), share / "hunspell" / DICTIONARIES[language][0]
    command = ["hunspell", "-i", "utf-8", "-d", str(path), "-L"]
    lines = "".join(f"{word}\n" for word in words)
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True)
    return set(words) - set(done.stdout.splitlines())


def cased_counts(language: str) -> dict[str, dict[str, float]]:
    """How often each way of writing a word occurs, by what wordfreq folds it to."""
    path = files("spacy_lookups_data") / "data" / f"{language}_lexeme_prob.json.gz"
    counts: dict[str, dict[str, float]] = defaultdict(dict)
    for spelling, log_chance in json.loads(gzip.decompress(path.read_bytes())).items():
        counts[spelling.casefold()][spelling] = math.exp(log_chance)
    return counts


def usual_case(word: str, counts: dict[str, float], most_lower: float) -> str:
    if counts.get(word, 0) >= most_lower * sum(counts.values()):
        return word
    return max((spelling for spelling in counts if spelling != word), key=counts.__getitem__)


def english_lines(words: dict[str, float], share: Path) -> Lines:
    listed: dict[str, set[str]] = defaultdict(set)
    for name in ("american", "british"):
        for spelling in (share / "dict" / f"{name}-english").read_text("utf-8").split():
            listed[spelling.lower()].add(spelling)
    counts, written = cased_counts("en"), {}
    for word in sorted(words, key=len):
        stem, forms = word.removesuffix("'s"), listed[word]
        if stem != word and stem in written:
            written[word] = written[stem] + "'s"
        elif word in english.CARE or forms == {word}:
            written[word] = word
        elif forms and word not in forms:
            written[word] = max(sorted(forms), key=lambda spelling: counts[word].get(spelling, 0))
        else:
            written[word] = usual_case(word, counts[word], 0.2 if forms else 0.3)
    return {word: (spelling, None) for word, spelling in written.items()}


def german_lines(words: dict[str, float]) -> Lines:
    counts, lines = cased_counts("de"), Lines()
    for token, frequency in words.items():
        forms: dict[str, dict[str, float]] = defaultdict(dict)
        for spelling, count in counts[token].items():
            forms[spelling.lower()][spelling] = count
        total = sum(counts[token].values())
        shares = {word: sum(cased.values()) / total for word, cased in forms.items()}
        # The counts hold Swiss ss for ß, and the ß for ss that was written before 1996.
        kept = {
            word: part for word, part in shares.items() if part > (0.33 if "ß" in word else 0.4)
        }
        if not kept and re.search("(ung|heit|keit|schaft|tion)(en)?$", token):
            lines[token] = token.capitalize(), None
        if token not in kept and kept:
            lines[token] = token, 0
        for word, part in kept.items():
            changed = None if list(kept) == [token] else frequency * part / sum(kept.values())
            lines[word] = usual_case(word, forms[word], 0.3), changed
    return lines


def dictionary_lines(words: dict[str, float], script: Script, share: Path) -> Lines:
    """A word that the dictionary knows only with a capital takes one."""
    unknown = words.keys() - accepted(words, script.language, share)
    names = accepted(map(script.capitalise, unknown), script.language, share)
    return {script.lower(name): (name, None) for name in names if len(name) > 2}


def place_lines(words: dict[str, float], script: Script) -> Lines:
    """Countries and cities from CLDR. A short one is too often a common word as well."""
    locale = Locale.parse({"sh": "hr"}.get(script.language, script.language))
    names = [name for code, name in locale.territories.items() if code.isalpha()]
    names += [zone.get("city", "") for zone in locale.time_zones.values()]
    found = {script.lower(name): name for name in sorted(names) if len(name) > 5}
    return {word: (name, None) for word, name in found.items() if word in words}


def elided_lines(words: dict[str, float], lines: Lines, script: Script, share: Path) -> Lines:
    """An elided word's frequency is shared among those that can follow it, by their own."""
    joined, language = Lines(), script.language
    for head in sorted(script.elided):
        frequency = words.get(head[:-1], 0)
        is_word = head == "un'"  # wordfreq counts it with the article
        fits, misfits = ELISIONS[language].get(head, ("", ""))
        following = {
            head + lines.get(word, (word,))[0]: min(weight, MOST_WEIGHT)
            for word, weight in words.items()
            if VOWEL.match(word)
            and "'" not in word
            and (len(word) > 1 or word in script.one_letter)
            if re.fullmatch(fits, word) and not re.fullmatch(f"{misfits}|{NEVER_ELIDED}", word)
        }
        if language in DICTIONARIES:
            known = accepted(following, language, share)
            following = {word: weight for word, weight in following.items() if word in known}
        leaders = [phrase for phrase in COMMONEST[language].split() if phrase.startswith(head)]
        ranked = {word: rank**-1.0 for rank, word in enumerate(leaders, start=1)}
        shares: dict[str, float] = defaultdict(float)
        for weights, part in ((ranked, COMMONEST_SHARE), (following, 1 - COMMONEST_SHARE)):
            scale = part * frequency * (0.1 if is_word else 1) / (sum(weights.values()) or 1)
            for spelling, weight in weights.items():
                shares[spelling] += weight * scale
        joined |= {
            script.lower(w): (w, weight)
            for w, weight in shares.items()
            if weight >= LEAST_FREQUENCY
        }
        if not is_word:
            joined[head[:-1]] = head, max(frequency * ALONE_SHARE, 1e-5)
    return joined


def build(language: str, share: Path) -> str:
    script = script_for(language)
    own = re.compile(rf"[{script.letters}é'·]+")
    listed = (token for token in wordlist.tokens(language) if own.fullmatch(token[0]))
    words = dict(itertools.islice(listed, int(1.1 * script.size)))
    if language == "en":
        lines, credit = english_lines(words, share), "SCOWL and spacy-lookups-data (MIT)"
    elif language == "de":
        lines, credit = german_lines(words), "spacy-lookups-data (MIT)"
    elif language in DICTIONARIES:
        _, name, licence = DICTIONARIES[language]
        lines, credit = dictionary_lines(words, script, share), f"{name} ({licence})"
    else:
        lines, credit = place_lines(words, script), "CLDR (Unicode licence)"
    for spelling in (ALWAYS.get(language, "") + " " + NEVER.get(language, "")).split():
        lines[spelling.lower()] = spelling, lines.get(spelling.lower(), ("", None))[1]
    if script.elided:
        lines |= elided_lines(words, lines, script, share)
    rows = [
        spelling if frequency is None else f"{spelling}\t{round(frequency * 1e9)}"
        for word, (spelling, frequency) in sorted(lines.items())
        if spelling != word or frequency is not None
    ]
    heading = f"# Made by tools/build_spellings.py from wordfreq (CC BY-SA 4.0) and {credit}."
    return "\n".join([heading, *rows, ""])


if __name__ == "__main__":
    for code in sys.argv[2:] or LANGUAGES:
        if script_for(code).upper(script_for(code).alphabet) != script_for(code).alphabet:
            path = DATA / "spellings" / f"{code}.txt"
            path.write_text(build(code, Path(sys.argv[1])), "utf-8")
