"""An invented shop whose goods have texts, and the model of it that every release must still open.

`python tests/support/topic_shop.py` writes `topic_model_format_N.npz`, and leaves an existing file alone:
a new format gets a new file beside it.
"""

from pathlib import Path

from wikis import write_tables

from subdag_neo.topics.fitting import fit
from subdag_neo.topics.hierarchy import Hierarchy
from subdag_neo.topics.model_file import FORMAT, write_model

SUBCATEGORIES = [
    ("Food", "Goods"),
    ("Toys", "Goods"),
    ("Outdoors", "Goods"),
    ("Trains", "Toys"),
    ("Kites", "Toys"),
    ("Kites", "Outdoors"),
    ("Tents", "Outdoors"),
    ("Steam trains", "Trains"),
    ("Unstocked", "Toys"),
]
GOODS = {
    "Rye loaf": ("Food", "A rye loaf is bread with a dark crust. Bake the dough in an oven."),
    "Bun": ("Food", "A bun is a small loaf with a soft crust. The dough is sweet."),
    "Crêpe": ("Food", "A crêpe is thin and sweet. Fry the batter, or bake it in an oven."),
    "Box kite": ("Kites", "A box kite flies in strong wind. Its string pulls hard."),
    "Delta kite": ("Kites", "A delta kite has a long tail. It flies on a string in light wind."),
    "Tank engine": ("Steam trains", "A tank engine runs on rails. Its boiler makes steam for the wagons."),
    "Express engine": ("Steam trains", "An express engine pulls wagons along rails. Steam fills its boiler."),
    "Dome tent": ("Tents", "A dome tent has poles and pegs. Two campers sleep under its canvas."),
    "Ridge tent": ("Tents", "A ridge tent is canvas over poles. Campers hold it down with pegs."),
    "Marbles": ("Toys", "Marbles are glass balls that children roll. It is a game to play."),
    "Dice": ("Toys", "Dice are cubes that children roll. They play a game of luck."),
}
MEMBERSHIPS = [(title, category) for title, (category, _) in GOODS.items()]
TEXTS = {title: text for title, (_, text) in GOODS.items()}
HIERARCHY = Hierarchy.from_edges("Goods", SUBCATEGORIES, MEMBERSHIPS)


def write_shop(folder, subcategories=SUBCATEGORIES, texts=TEXTS):
    records = [{"title": title, "text": text} for title, text in texts.items()]
    return write_tables(folder, {"subcategories": subcategories, "memberships": MEMBERSHIPS}, records)


def kept_model(format):
    return Path(__file__).with_name(f"topic_model_format_{format}.npz")


if __name__ == "__main__" and not kept_model(FORMAT).exists():
    write_model(fit(HIERARCHY, TEXTS), kept_model(FORMAT))
