"""An invented wiki with the faults of real ones: dates, catch-alls, several parents and paths that drift."""

from wikis import write_tables

PARENTS = {
    "Articles": ["Contents"],
    "Hidden categories": ["Contents"],
    "Everyday life": ["Articles"],
    "People": ["Articles"],
    "Science": ["Articles"],
    "Games": ["Everyday life"],
    "Sports": ["Games"],
    "Board games": ["Games"],
    "People by occupation": ["People"],
    "Footballers": ["People by occupation", "Sports"],
    "Footballers by country": ["Footballers"],
    "Irish footballers": ["Footballers by country"],
    "1994 in sports": ["Sports"],
    "Physics": ["Science"],
    "Years": ["Physics"],
    "1990 births": ["Years"],
    "Nature": ["Science"],
    "Weather": ["Nature"],
}
WORDS = {
    "Games": "players play to win or lose by the rules",
    "Sports": "teams of players compete to win a league or a cup",
    "Board games": "players roll dice and move pieces to win by the rules",
    "Footballers": "a striker who scored a goal for the club in the league",
    "Irish footballers": "an Irish striker who scored a goal and a penalty for the club",
    "1994 in sports": "the regatta for rowers with oars",
    "Science": "a theory that an experiment can test",
    "Physics": "a theory of force and energy that an experiment can test",
    "Weather": "wind and rain from a cloud in a storm",
}
SUBCATEGORIES = [(child, parent) for child, parents in PARENTS.items() for parent in parents]
MEMBERSHIPS = [(f"{category} {number}", category) for category in WORDS for number in range(4)]
TEXTS = {title: f"this is {WORDS[category]}" for title, category in MEMBERSHIPS}

MATCH = "Their striker scored a late goal, and a penalty, for the club."
STORM = "The storm brought wind and rain, with great force."


def write(folder):
    tables = {"subcategories": SUBCATEGORIES, "memberships": [*MEMBERSHIPS, ("Footballers 0", "1990 births")]}
    return write_tables(folder, tables, [{"title": title, "text": text} for title, text in TEXTS.items()])
