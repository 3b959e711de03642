"""Writes models/language/data/cldr.json: each language's name, letters, quotes and direction.

    python -m tools.build_scripts /usr/share/unicode/cldr

The folder is that of Debian's unicode-cldr-core. Babel has all of this but the letters. The result
ships, since loading each language from Babel would delay every start.
"""

import json
import re
import sys
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

from babel import Locale

from yarbus.models.language.script import DATA, LANGUAGES

LOCALES = {"sh": "hr", "nb": "no"}
"""Where CLDR files a language's letters and marks under another code."""
NAMES = {"sh": "Bosanski, hrvatski, srpski"}


def main_letters(tree: ElementTree.ElementTree) -> str:
    found = (
        element for element in tree.iterfind("characters/exemplarCharacters") if not element.attrib
    )
    listed = re.sub(r"\\u(\w{4})", lambda match: chr(int(match[1], 16)), next(found).text or "")
    listed = re.sub(r"\{.*?\}", "", listed)  # such as Czech ch, which has no key of its own
    spanned = re.sub(
        r"(\w)-(\w)",
        lambda match: "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1))),
        listed,
    )
    kept = (
        character for character in spanned if unicodedata.category(character) in ("Ll", "Lo", "Mn")
    )
    # A script's own vowel marks come last, so that its letters are found first.
    return "".join(sorted(dict.fromkeys(kept), key=lambda character: not character.isalpha()))


def describe(language: str, cldr: Path) -> dict[str, object]:
    code = LOCALES.get(language, language)
    tree, locale = ElementTree.parse(cldr / "common" / "main" / f"{code}.xml"), Locale.parse(code)
    marks = {
        element.tag: element.text
        for element in tree.iterfind("delimiters/*")
        if "alt" not in element.attrib
    }
    quotes = [
        (marks.get(f"{kind}Start") or usual[0]) + (marks.get(f"{kind}End") or usual[1])
        for kind, usual in (("quotation", "“”"), ("alternateQuotation", "‘’"))
    ]
    name = NAMES.get(language) or Locale.parse(language).get_language_name() or language
    return {
        "name": name[0].upper() + name[1:],
        "letters": main_letters(tree),
        "quotes": list(dict.fromkeys(quotes)),
        "right_to_left": locale.text_direction == "rtl",
        "decimal": locale.number_symbols["latn"]["decimal"],
    }


if __name__ == "__main__":
    lines = [
        f'"{code}": {json.dumps(describe(code, Path(sys.argv[1])), ensure_ascii=False)}'
        for code in LANGUAGES
    ]
    (DATA / "cldr.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
