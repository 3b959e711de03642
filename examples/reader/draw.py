"""Draws the example's two pages and lists their areas: python draw.py [FOLDER]"""

import csv
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

PAGES = {
    "monday": {
        "ferry": {"North Pier": "08:15", "Gull Rock": "19:40", "Old Light": "13:05"},
        "weather": {"Tuesday": "14°", "Wednesday": "19°", "Thursday": "16°"},
        "lunch": {"Fish soup": "7.50", "Crab roll": "9.00", "Bean stew": "6.80"},
    },
    "saturday": {
        "lunch": {"Mussels": "11.00", "Leek pie": "6.20", "Herring": "8.40"},
        "ferry": {"Old Light": "21:10", "North Pier": "09:30", "Gull Rock": "16:45"},
        "weather": {"Sunday": "12°", "Monday": "15°", "Tuesday": "21°"},
    },
}
CARDS = {
    "ferry": ("Ferries", "#0072b2"),
    "weather": ("Weather", "#b45f06"),
    "lunch": ("Lunch", "#007a5a"),
}


def draw(folder: Path) -> None:
    (folder / "pictures").mkdir(parents=True, exist_ok=True)
    areas = [("stimulus", "label", "x", "y", "width", "height", "task")]
    large, small = ImageFont.load_default(44), ImageFont.load_default(28)
    for name, cards in PAGES.items():
        page = Image.new("RGB", (1160, 640), "#f4f1ea")
        pen = ImageDraw.Draw(page)
        pen.text((40, 70), f"Harbour notices, {name.title()}", "#1c2127", large, "lm")
        for column, (task, rows) in enumerate(cards.items()):
            left, (title, ink) = 40 + 375 * column, CARDS[task]
            pen.rounded_rectangle((left, 140, left + 330, 590), 14, "white", ink, 2)
            pen.rounded_rectangle((left, 140, left + 330, 230), 14, ink)
            pen.text((left + 165, 185), title, "white", large, "mm")
            areas.append((name, "heading", left + 165, 185, 330, 90, task))
            for row, (item, value) in enumerate(rows.items()):
                y = 300 + 110 * row
                pen.text((left + 24, y), item, "#1c2127", small, "lm")
                pen.text((left + 306, y), value, ink, small, "rm")
                areas.append((name, "item", left + 100, y, 160, 50, task))
                areas.append((name, "value", left + 268, y, 90, 50, task))
        page.save(folder / "pictures" / f"{name}.png")
    with (folder / "areas.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(areas)


if __name__ == "__main__":
    draw(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
